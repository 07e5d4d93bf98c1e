import type { Pool } from '../kinds/pools.ts';
import { CannotTell } from '../kube/cannot-tell.ts';
import { isTrue } from '../kube/shape.ts';
import type { PlannedChange } from '../mco/disruption.ts';
import { maxUnavailableNodes } from '../mco/max-unavailable.ts';
import type { RenderedConfig } from '../mco/render.ts';
import { digestNamed } from '../view/digests.ts';
import { effectOf, renderFor, type Effect } from './effect.ts';
import { irreconcilableChanges } from './install-time.ts';
import type { Planning } from './planning.ts';
import { worstOf, type Irreconcilable, type PlannedFault, type PoolPlan } from './pool-plan.ts';
import { isWaiting, transitionsInto, type NodesTransition } from './transitions.ts';

export type Unattributed = Omit<PoolPlan, 'reachedBy'>;

type Judged = Effect &
  Pick<NodesTransition, 'nodes' | 'joining'> & { irreconcilable: Irreconcilable[] };

const FIRST_WITH_STREAMS = 422;
const DEGRADED = ['Degraded', 'NodeDegraded', 'RenderDegraded'];

/** What can be said of a pool without reading anything more. */
export function outline(pool: Pool, planning?: Planning): Unattributed {
  const stored = planning?.pools.before.find(({ name }) => name === pool.name);
  const { members, moves = [] } = planning?.membership ?? {};
  const own = members?.get(pool.name) ?? [];
  const gained =
    moves.filter(({ to }) => to?.name === pool.name).length -
    moves.filter(({ from }) => from?.name === pool.name).length;
  const nodes =
    members && (own.length > 0 || !stored?.machineCount)
      ? own.length + gained
      : (stored?.machineCount ?? null);
  const budget = maxUnavailableNodes(pool.maxUnavailable, nodes ?? 0);
  return {
    kind: 'MachineConfigPool',
    namespace: '',
    name: pool.name,
    outcome: 'unchanged',
    services: [],
    nodes,
    atOnce:
      nodes === null && typeof pool.maxUnavailable === 'string'
        ? null
        : Math.min(budget, nodes || budget),
    paused: pool.paused,
    changes: moves.flatMap(({ node, from, to }) =>
      from?.name === pool.name ? membershipChange(node.name, 'removed', to, 'none') : [],
    ),
    drains: false,
    waiting: stored !== undefined && isWaiting(stored, own),
    stuck: DEGRADED.some((type) => isTrue(stored?.conditions ?? [], type)),
    notChecked: [],
    faults: [],
  };
}

export async function planPool(pool: Pool, planning: Planning): Promise<Unattributed> {
  const plan = outline(pool, planning);
  const transitions = await transitionsInto(pool, planning);
  const judged = await Promise.all(transitions.map((each) => judge(each, pool, planning)));
  // A transition that no node makes counts only in a pool that no node is in.
  const made = judged.filter(({ nodes }) => nodes?.length !== 0);
  const all = made.length > 0 ? made : judged;
  const worst = worstOf(all);
  const affected = new Set(
    all.flatMap((each) => (each.outcome === worst.outcome && each.nodes) || []),
  );
  const nodes = worst.outcome === 'unchanged' || affected.size === 0 ? plan.nodes : affected.size;
  const changes = new Map(
    [worst, ...all]
      .flatMap((each) => each.changes)
      .toReversed()
      .map((c) => [`${c.type} ${c.name}`, c]),
  );
  return {
    ...plan,
    outcome: worst.outcome,
    nodes,
    atOnce: plan.atOnce && Math.min(plan.atOnce, nodes || plan.atOnce),
    drains: worst.drains,
    drained: [...new Set(all.flatMap((each) => (each.drains && each.nodes) || []))],
    services:
      worst.outcome === 'live' || worst.outcome === 'drain'
        ? [...new Set(all.flatMap(({ services }) => services))]
        : [],
    changes: [...plan.changes, ...joinings(all, planning), ...[...changes.values()].toReversed()],
    waiting: plan.waiting && !all.some(({ settles }) => settles),
    notChecked: [...new Set(all.flatMap(({ notChecked }) => notChecked))],
    faults: judged[0]?.faults ?? [],
    irreconcilable: judged.flatMap(({ irreconcilable }) => irreconcilable),
    undoes: all.some(({ undoes }) => undoes),
    takesPolicies: worst.takesPolicies,
    configs: worst.configs,
  };
}

/** A transition's effect, unless MCO will refuse to make it. */
async function judge(transition: NodesTransition, pool: Pool, planning: Planning): Promise<Judged> {
  const { nodes, joining, running } = transition;
  const { view, settings, options } = planning;
  const manifestsOnly = options.source === 'manifests';
  const effect = effectOf(transition, settings);
  const readRunning = async (): Promise<RenderedConfig> => {
    if (manifestsOnly && !options.hasBase) throw new CannotTell(MAY_BE_AN_INSTALL);
    if (!running || manifestsOnly) return effect.configs.before;
    return renderFor([await digestNamed(view, running)], Math.max(...settings.releases), settings);
  };
  // A pool that has yet to render anything takes whatever it is given.
  const isNew = !running && transition.from.length === 0;
  const found = isNew ? [] : await irreconcilableChanges(view, effect.configs, readRunning);
  const gaps = found.flatMap(({ effect }) => (typeof effect === 'string' ? [] : effect.cannotTell));
  const streams = streamFaults(pool, effect, planning);

  const refused =
    found.length > gaps.length || (streams.length > 0 && effect.outcome !== 'unchanged');
  const refusal = refused ? 'blocked' : gaps.length > 0 ? 'unknown' : 'unchanged';
  const { outcome } = worstOf([effect, { outcome: refusal } as const]);
  return {
    ...effect,
    outcome,
    drains: effect.drains && outcome !== 'blocked',
    faults: [...effect.faults, ...streams],
    notChecked: [...effect.notChecked, ...gaps],
    irreconcilable: found.map((each) => ({ ...each, joining })),
    nodes,
    joining,
  };
}

const MAY_BE_AN_INSTALL =
  'whether running nodes already have these install-time settings needs --base, --live or --from';

/** MCO refuses a pool that names an OS image stream while one of its configs names an image. */
function streamFaults(pool: Pool, { configs }: Effect, planning: Planning): PlannedFault[] {
  const pinning = ({ inputs }: RenderedConfig): string[] =>
    inputs.filter(({ generated, osImageURL }) => osImageURL && !generated).map(({ name }) => name);
  const from = pool.osImageStream ? pinning(configs.after) : [];
  if (from.length === 0) return [];
  const { releases } = planning.settings;
  const old = planning.pools.before.find(({ name }) => name === pool.name);
  const stored = Boolean(old?.osImageStream) && pinning(configs.before).length > 0;
  const fault = { type: 'image-and-stream', path: '', from, stored } as const;
  if (releases.every((release) => release < FIRST_WITH_STREAMS)) return [];
  return [{ ...fault, certain: releases.every((release) => release >= FIRST_WITH_STREAMS) }];
}

function joinings(all: readonly Judged[], { membership }: Planning): PlannedChange[] {
  const origins = new Map(membership?.moves.map(({ node, from }) => [node, from]));
  return all.flatMap(({ joining, nodes = [], outcome }) => {
    const needs = outcome === 'reboot' || outcome === 'drain' ? outcome : 'none';
    return joining
      ? nodes.map((node) => membershipChange(node.name, 'added', origins.get(node), needs))
      : [];
  });
}

/** Its `from` names the pool at the other end of the move. */
function membershipChange(
  name: string,
  change: 'added' | 'removed',
  other: Pool | undefined,
  needs: PlannedChange['needs'],
): PlannedChange {
  return { type: 'membership', name, change, from: other ? [other.name] : [], needs };
}
