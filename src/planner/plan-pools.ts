import { clusterVersions } from '../kinds/cluster-versions.ts';
import type { Kind } from '../kinds/kind.ts';
import { machineConfigurations } from '../kinds/machine-configurations.ts';
import { nodes } from '../kinds/nodes.ts';
import { pools, type Pool } from '../kinds/pools.ts';
import { CannotTell, unlessCannotTell } from '../kube/cannot-tell.ts';
import { memoize } from '../kube/memoize.ts';
import { shellQuote } from '../text/escape.ts';
import { Overlay, type Change } from '../view/overlay.ts';
import { REGISTRY_READS } from '../view/registries.ts';
import { versionsOf } from '../view/versions.ts';
import type { View } from '../view/view.ts';
import { generate } from './generated.ts';
import { readMembership, selectOtherNodes, type Move } from './members.ts';
import { outline, planPool } from './plan-pool.ts';
import type { Planning } from './planning.ts';
import type { PoolPlan } from './pool-plan.ts';
import { canReachPools, isPoolScoped, PLANNED_KINDS, reaches } from './reach.ts';
import { readSettings, SETTINGS_KINDS } from './settings.ts';
import type { Sides, Views } from './sides.ts';
import { manifestsAlone, namedPools, withStandIns } from './stand-ins.ts';

export interface PlanOptions {
  readonly source: 'cluster' | 'dump' | 'manifests';
  readonly release?: string | undefined;
  /** The manifests as they were before are known. */
  readonly hasBase?: boolean | undefined;
}

/** What a rule that asks for plans has to declare. */
export const PLAN_READS: readonly Kind[] = [
  ...new Set([...PLANNED_KINDS, ...REGISTRY_READS, ...SETTINGS_KINDS, clusterVersions]),
];

/**
 * What some changes, taken together, do to each MachineConfigPool that they reach. Whatever cannot
 * be read makes an outcome `unknown`.
 */
export async function planPools(
  all: readonly Change[],
  before: View,
  after: View,
  options: PlanOptions,
): Promise<PoolPlan[]> {
  const changes = all.filter(canReachPools);
  if (changes.length === 0) return [];
  const base = options.source === 'manifests' ? manifestsAlone(before) : before;
  const views = { before: base, after: base === before ? after : new Overlay(base, all) };

  let known: Sides<readonly Pool[]> | undefined;
  try {
    known = await readPools(changes, views, options);
    return await planEach(await readPlanning(all, views, known, options));
  } catch (thrown) {
    const usual = withStandIns([], namedPools(changes));
    const sides = known ?? { before: usual, after: usual };
    // Without the Nodes, there is no telling which pools a move is between.
    const reachesMaybe = (change: Change, pool: Pool): boolean =>
      change.kind === nodes || reaches(change, pool, sides, []);
    return sides.after
      .map((pool) => ({
        ...unknown(outline(pool), thrown),
        reachedBy: changes.filter((change) => reachesMaybe(change, pool)).map(referenceTo),
      }))
      .filter(({ reachedBy }) => reachedBy.length > 0);
  }
}

const withoutTerminating = memoize((all: readonly Pool[]) =>
  all.filter((pool) => !pool.terminating),
);

async function readPools(
  changes: readonly Change[],
  views: Views,
  { source }: PlanOptions,
): Promise<Sides<readonly Pool[]>> {
  const before = withoutTerminating((await views.before.list(pools)).list());
  const after = withoutTerminating((await views.after.list(pools)).list());
  if (source !== 'manifests') return { before, after };
  const defined = [...before, ...after].map(({ name }) => name);
  const names = namedPools(changes).filter((name, at) => at < 2 || !defined.includes(name));
  return { before: withStandIns(before, names), after: withStandIns(after, names) };
}

async function readPlanning(
  all: readonly Change[],
  views: Views,
  known: Sides<readonly Pool[]>,
  options: PlanOptions,
): Promise<Planning> {
  const changes = all.filter(canReachPools);
  const manifestsOnly = options.source === 'manifests';
  const versions = await versionsOf(views.after, options);
  const seesNodes = !manifestsOnly || (await views.before.list(nodes)).size > 0;
  const movesNodes = changes.some(({ kind }) => kind === nodes) || selectOtherNodes(known);
  const counting = seesNodes ? readMembership(changes, views, known) : Promise.resolve(undefined);
  const [membership, generated, settings] = await Promise.all([
    movesNodes ? counting : unlessCannotTell(counting),
    generate(changes, views, known, versions),
    readSettings(
      views.after,
      versions,
      all.some(({ kind }) => kind === machineConfigurations),
    ),
  ]);
  return {
    changes,
    view: views.before,
    pools: known,
    membership,
    generated,
    settings,
    manifestsOnly,
    withoutBase: manifestsOnly && !options.hasBase,
    consistent: false,
  };
}

async function planEach(planning: Planning): Promise<PoolPlan[]> {
  const { changes, pools: known, membership } = planning;
  const moves: readonly Move[] = membership?.moves ?? [];
  const deleted = known.before.filter(
    ({ name }) => !known.after.some((pool) => pool.name === name),
  );
  const unplaced = planning.manifestsOnly
    ? changes.filter(
        (change) =>
          isPoolScoped(change) && !known.after.some((pool) => reaches(change, pool, known, moves)),
      )
    : [];

  const plans = [...known.after, ...deleted].map(async (pool): Promise<PoolPlan[]> => {
    const reachedBy = changes.filter((change) => reaches(change, pool, known, moves));
    const guesses = unplaced.map(labelsUnseen);
    if (reachedBy.length + guesses.length === 0) return [];
    const plan = deleted.includes(pool)
      ? outline(pool, planning)
      : await confirmed(pool, planning).catch((thrown: unknown) =>
          unknown(outline(pool, planning), thrown),
        );
    const mayBeMore = guesses[0] && plan.outcome !== 'reboot' && plan.outcome !== 'blocked';
    return [
      { ...(mayBeMore ? unknown(plan, guesses[0]) : plan), reachedBy: reachedBy.map(referenceTo) },
    ];
  });
  return (await Promise.all(plans)).flat().sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** A config that the cache has yet to see may supply what the pool seems to lose. */
async function confirmed(pool: Pool, planning: Planning): Promise<Omit<PoolPlan, 'reachedBy'>> {
  const plan = await planPool(pool, planning);
  const restsOnAbsence = plan.irreconcilable?.some(
    ({ effect, loses, joining }) => effect === 'worse' && loses && !joining,
  );
  return restsOnAbsence ? planPool(pool, { ...planning, consistent: true }) : plan;
}

function labelsUnseen({ kind, object }: Change): CannotTell {
  const config = `${kind.kind} ${shellQuote(object.metadata.name)}`;
  return new CannotTell(
    `which pools have the labels that ${config} selects needs --live or --from`,
  );
}

function unknown<Plan extends Omit<PoolPlan, 'reachedBy'>>(plan: Plan, thrown: unknown): Plan {
  if (!(thrown instanceof CannotTell)) throw thrown;
  return { ...plan, outcome: 'unknown', notChecked: [...plan.notChecked, thrown.message] };
}

function referenceTo({ kind, object }: Change): PoolPlan['reachedBy'][number] {
  return { kind: kind.kind, name: object.metadata.name };
}
