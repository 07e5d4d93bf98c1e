import { isDeepStrictEqual } from 'node:util';
import { attempt, judge } from '../../engine/judge.ts';
import { actionOf } from '../../engine/policy.ts';
import { CannotTell } from '../../kube/cannot-tell.ts';
import { keyOf } from '../../kube/object.ts';
import { entryOf, listChange } from '../../mco/diff.ts';
import type { PlannedChange } from '../../mco/disruption.ts';
import { planPools } from '../../planner/plan-pools.ts';
import { PLAN_OUTCOMES, type PlanOutcome, type PoolPlan } from '../../planner/pool-plan.ts';
import { drainBlocked, drainBlockers } from '../../rules/drain-blocked.ts';
import { blocked, withRefusals } from '../../rules/shared/refused-plans.ts';
import { Overlay } from '../../view/overlay.ts';
import type { Run } from '../check/check.ts';
import { standInCluster } from '../check/stand-in.ts';
import { planNodePools } from './node-pools.ts';
import { assumptions } from './assumptions.ts';
import { contentDiff } from './contents.ts';
import { notesOn } from './notes.ts';

export interface Plan {
  readonly pools: readonly PlannedPool[];
  readonly notes: readonly string[];
  /** Every manifest that changes could be planned. */
  readonly complete: boolean;
}

export interface PlannedPool extends PoolPlan {
  readonly changes: readonly ShownChange[];
}

export interface ShownChange extends PlannedChange {
  /** Which part of a user's login changes, such as "SSH key", and how. */
  readonly login?: { readonly part: string; readonly change: PlannedChange['change'] } | undefined;
  /** The lines of a unified diff, if they were asked for. */
  readonly diff?: readonly string[] | undefined;
}

/** An error of one of these means that MCO will not act on the object as it is meant to. */
const BLOCKING_RULES = [
  'pool-invalid',
  'kubelet-config-invalid',
  'runtime-config-invalid',
  'registry-config-invalid',
];

/** What a run's changes do to each pool and NodePool. What is not known is added to its report. */
export async function plan(run: Run, options: { diff?: boolean | undefined } = {}): Promise<Plan> {
  const { changes, before, after, context, report, unplanned } = run;
  const all = [
    ...(await machineConfigPools(run)),
    ...(await planNodePools(changes, before, after, context)),
  ];
  const complete = unplanned.length === 0;
  // What could not be planned can only add to an outcome.
  const plans = all.map((each) =>
    complete || isAtLeast(each.outcome, 'reboot') ? each : { ...each, outcome: 'unknown' as const },
  );
  for (const cause of [
    ...unplanned,
    ...plans.flatMap(({ notChecked }) => notChecked),
    ...(await assumptions(plans, run)),
  ]) {
    report.addNotChecked(cause);
  }

  await addDrainBlockers(plans, run);

  const pools = plans.map(async (pool) => {
    const shown = pool.changes.map(async (change) => ({
      ...change,
      login: loginPart(change, pool),
      diff: options.diff ? await contentDiff(change, pool, run) : undefined,
    }));
    return { ...pool, changes: await Promise.all(shown) };
  });
  return { pools: await Promise.all(pools), notes: notesOn(plans), complete };
}

export function isAtLeast(outcome: PlanOutcome, threshold: PlanOutcome): boolean {
  return PLAN_OUTCOMES.indexOf(outcome) >= PLAN_OUTCOMES.indexOf(threshold);
}

async function machineConfigPools(run: Run): Promise<PoolPlan[]> {
  const planned = await run.plans().catch((thrown: unknown) => unseenPools(run, thrown));
  const refused = run.report.findings
    .filter(({ rule, outcome }) => BLOCKING_RULES.includes(rule) && outcome !== 'warned')
    .flatMap(({ object }) => (object ? `${object.kind} ${keyOf(object)}` : []));
  return (await withRefusals(planned, run.after, run.context)).map((each) =>
    each.reachedBy.some((ref) => refused.includes(`${ref.kind} ${keyOf(ref)}`))
      ? blocked(each)
      : each,
  );
}

async function addDrainBlockers(plans: readonly PoolPlan[], run: Run): Promise<void> {
  const { after, context, policy, report } = run;
  if (actionOf(policy, drainBlocked) === 'off') return;
  const nodes = plans.flatMap(({ drained = [] }) => drained);
  const found = await attempt(drainBlocked, () => drainBlockers(after, nodes, context));
  report.addJudgement(await judge([found], policy, { isOverridden: () => Promise.resolve(false) }));
}

/** Where the pools cannot be read, those that the manifests imply have an unknown outcome. */
async function unseenPools({ changes, context }: Run, thrown: unknown): Promise<PoolPlan[]> {
  if (!(thrown instanceof CannotTell)) throw thrown;
  const view = standInCluster(
    [],
    changes.map(({ object }) => object),
  );
  const options = { ...context, source: 'manifests' } as const;
  const plans = await planPools(changes, view, new Overlay(view, changes), options);
  return plans.map((each) => ({
    ...each,
    outcome: 'unknown',
    services: [],
    changes: [],
    notChecked: [thrown.message],
  }));
}

function loginPart(change: PlannedChange, { configs }: PoolPlan): ShownChange['login'] {
  if (change.type !== 'passwd' || !configs) return undefined;
  const [was, is] = [configs.before, configs.after].map((each) => entryOf(each, change)?.value);
  const parts = Object.entries({ sshAuthorizedKeys: 'SSH key', passwordHash: 'password' })
    .map(([field, part]) => ({
      part,
      old: [was?.[field] ?? []].flat(),
      now: [is?.[field] ?? []].flat(),
    }))
    .filter(({ old, now }) => !isDeepStrictEqual(old, now));
  const [only] = parts;
  if (!only) return undefined;
  return {
    part: parts.map(({ part }) => part).join(' and '),
    change: parts.length === 1 ? listChange(only.old, only.now) : change.change,
  };
}
