import { isDeepStrictEqual } from 'node:util';
import type { Node } from '../kinds/nodes.ts';
import type { Pool } from '../kinds/pools.ts';
import { unlessCannotTell } from '../kube/cannot-tell.ts';
import { groupBy } from '../kube/group-by.ts';
import { isTrue } from '../kube/shape.ts';
import { isBuiltInPool } from '../mco/names.ts';
import { digestNamed } from '../view/digests.ts';
import type { Transition } from './plan-transition.ts';
import { inputsOf, type Inputs } from './inputs.ts';
import { configsTakenBy } from './members.ts';
import type { Planning } from './planning.ts';
import { layeredPoolsOf, poolsLosingNodes, streamOf } from './reach.ts';
import { revertedFiles } from './reverted-files.ts';

/** A transition, and the nodes that make it. */
export interface NodesTransition extends Transition {
  /** Undefined if the nodes cannot be seen. */
  readonly nodes: readonly Node[] | undefined;
  readonly joining: boolean;
  /** The rendered config that the nodes run, where `from` may be ahead of it. */
  readonly running?: string | undefined;
}

/**
 * The ways by which nodes come to a pool's new config. The pool's own nodes come from its render
 * before the change. Others join it from another pool, or are let go by an unpause.
 */
export async function transitionsInto(pool: Pool, planning: Planning): Promise<NodesTransition[]> {
  const { pools, membership, settings } = planning;
  const stored = pools.before.find(({ name }) => name === pool.name);
  const to = await inputsOf(pool, 'after', planning);
  const layered = settings.layeredPools.includes(pool.name);

  const fromPool = async (source: Pool): Promise<Transition> => ({
    from: await inputsOf(source, 'before', planning),
    to,
    layered,
    newImageFrom: newImageFrom(source, pool, planning),
  });
  const fromConfig = async (name: string): Promise<Transition> => ({
    from: [await digestNamed(planning.view, name)],
    to,
    layered,
  });

  const transitions: NodesTransition[] = [];
  if (stored) {
    const nodes = stayingIn(stored, planning);
    const taken = await takenConfigs(stored, nodes, planning);
    const running = stored.statusConfig || stored.specConfig;
    const own = { ...(await fromPool(stored)), taken };
    const reverted = await revertedFiles(own, planning);
    transitions.push({ ...own, reverted, nodes, running, joining: false });
  }
  if (stored?.paused && !pool.paused) {
    for (const [config, nodes] of heldBack(stored, planning)) {
      transitions.push({ ...(await fromConfig(config)), nodes, joining: false });
    }
  }

  const joining = (membership?.moves ?? []).filter((move) => move.to?.name === pool.name);
  // A node may not have taken the config of the pool that it leaves, or may have this one's already.
  const originOf = ({ node: { currentConfig }, from }: (typeof joining)[number]): Pool | string => {
    if (stored && currentConfig && currentConfig === stored.specConfig) return stored;
    const settled =
      from && (!currentConfig || !from.specConfig || currentConfig === from.specConfig);
    return settled ? from : currentConfig || (stored ?? pool);
  };
  const nameOf = (origin: Pool | string): string =>
    typeof origin === 'string' ? origin : origin.name;
  for (const moves of groupBy(joining, (move) => nameOf(originOf(move)))) {
    const origin = originOf(moves[0]);
    const transition = await (typeof origin === 'string' ? fromConfig(origin) : fromPool(origin));
    const running = typeof origin === 'string' ? origin : origin.specConfig;
    transitions.push({
      ...transition,
      nodes: moves.map(({ node }) => node),
      running,
      joining: true,
    });
  }

  for (const source of membership ? [] : likelySources(pool, pools)) {
    transitions.push({ ...(await fromPool(source)), nodes: undefined, joining: true });
  }
  return transitions.length > 0
    ? transitions
    : [{ from: to, to, nodes: membership && [], joining: false }];
}

/** Where no Node can be seen, a custom pool that selects anew is taken to trade nodes with worker. */
function likelySources(pool: Pool, pools: Planning['pools']): Pool[] {
  if (pool.name === 'worker') return poolsLosingNodes(pools);
  const stored = pools.before.find(({ name }) => name === pool.name);
  const selectsAnew =
    !isBuiltInPool(pool.name) && !isDeepStrictEqual(stored?.nodeSelector, pool.nodeSelector);
  return selectsAnew ? pools.before.filter(({ name }) => name === 'worker') : [];
}

function stayingIn(pool: Pool, { membership }: Planning): readonly Node[] | undefined {
  const members = membership?.members.get(pool.name);
  if (!membership?.moves.length) return members;
  const leaving = new Set(membership.moves.map(({ node }) => node));
  return members?.filter((node) => !leaving.has(node));
}

export function isWaiting(
  { specConfig, statusConfig }: Pool,
  nodes: readonly Node[] = [],
): boolean {
  if (!specConfig) return false;
  if (nodes.length === 0) return statusConfig !== '' && statusConfig !== specConfig;
  return configsTakenBy(nodes).some((config) => config !== specConfig);
}

/** Only where the nodes are known to lag. If one config cannot be read, nothing is left out. */
async function takenConfigs(
  pool: Pool,
  nodes: readonly Node[] | undefined,
  { view }: Planning,
): Promise<Inputs | undefined> {
  if (!nodes || !(isWaiting(pool, nodes) || isTrue(pool.conditions, 'RenderDegraded'))) {
    return undefined;
  }
  const names = nodes.length > 0 ? configsTakenBy(nodes) : [pool.statusConfig].filter(Boolean);
  return unlessCannotTell(Promise.all(names.map((name) => digestNamed(view, name))));
}

/** The nodes that a pause keeps from the pool's config, by the config that they have. */
function heldBack(pool: Pool, planning: Planning): Map<string, Node[] | undefined> {
  const nodes = stayingIn(pool, planning);
  if (!isWaiting(pool, nodes)) return new Map();
  if (!nodes?.length) return new Map([[pool.statusConfig, nodes && []]]);
  const held = nodes.filter(
    ({ desiredConfig }) => desiredConfig && desiredConfig !== pool.specConfig,
  );
  const groups = groupBy(held, ({ desiredConfig }) => desiredConfig);
  return new Map(groups.map((group) => [group[0].desiredConfig, group]));
}

/** The object, other than a MachineConfig, that gives the nodes another OS image. */
function newImageFrom(source: Pool, pool: Pool, planning: Planning): string | undefined {
  const { changes, pools, settings } = planning;
  const rebuild = changes.find(
    (change) =>
      layeredPoolsOf(change).includes(pool.name) &&
      !isDeepStrictEqual(change.object.spec, change.oldObject?.spec),
  );
  if (rebuild) return rebuild.object.metadata.name;
  const isLayered = ({ name }: Pool): boolean => settings.layeredPools.includes(name);
  const leavesImage = source.name !== pool.name && (isLayered(source) || isLayered(pool));
  const restreams = streamOf(source, pools.before) !== streamOf(pool, pools.after);
  return leavesImage || restreams ? pool.name : undefined;
}
