import type { Node } from '../kinds/nodes.ts';
import type { Pool } from '../kinds/pools.ts';
import type { PlannedChange } from '../mco/disruption.ts';
import { maxUnavailableNodes } from '../mco/max-unavailable.ts';
import { isPoolDegraded } from '../mco/pool-conditions.ts';
import type { PoolMembers } from './members.ts';
import type { Planning } from './planning.ts';
import { worstOf, type PoolPlan } from './pool-plan.ts';
import { planNodes, type NodesPlan } from './plan-nodes.ts';
import { isWaiting, transitionsInto } from './transitions.ts';

export type PartialPlan = Omit<PoolPlan, 'reachedBy'>;

/** What can be said of a pool without reading anything more. */
export function unchangedPlan(pool: Pool, planning?: Planning): PartialPlan {
  const stored = planning?.pools.before.find(({ name }) => name === pool.name);
  const membership = planning?.membership;
  const leaving = membership?.moves.filter(({ from }) => from?.name === pool.name) ?? [];
  const nodes = sizeOf(pool.name, membership, stored?.machineCount);
  const budget = maxUnavailableNodes(pool.maxUnavailable, nodes ?? 0);
  const isShareOfUnknown = nodes === null && typeof pool.maxUnavailable === 'string';
  return {
    kind: 'MachineConfigPool',
    namespace: '',
    name: pool.name,
    outcome: 'unchanged',
    services: [],
    nodes,
    atOnce: isShareOfUnknown ? null : Math.min(budget, nodes || budget),
    paused: pool.paused,
    changes: leaving.map(({ node, to }) => membershipChange(node, 'removed', to, 'none')),
    drains: false,
    waiting: stored !== undefined && isWaiting(stored, membership?.members.get(pool.name)),
    stuck: stored !== undefined && isPoolDegraded(stored),
    notChecked: [],
    faults: [],
  };
}

/** After the changes. The pool's own count serves where its Nodes cannot be seen. */
function sizeOf(pool: string, membership?: PoolMembers, machineCount?: number): number | null {
  if (!membership) return machineCount ?? null;
  const { members, moves } = membership;
  const joining = moves.filter(({ to }) => to?.name === pool).length;
  const leaving = moves.filter(({ from }) => from?.name === pool).length;
  return (members.get(pool)?.length || (machineCount ?? 0)) + joining - leaving;
}

/** The pool's outcome is the worst that any of its nodes has. */
export async function planPool(pool: Pool, planning: Planning): Promise<PartialPlan> {
  const plan = unchangedPlan(pool, planning);
  const transitions = await transitionsInto(pool, planning);
  const results = await Promise.all(transitions.map((each) => planNodes(each, pool, planning)));
  // A transition that no node makes counts only in a pool that no node is in.
  const made = results.filter(({ nodes }) => nodes?.length !== 0);
  const all = made.length > 0 ? made : results;
  const worst = worstOf(all);
  const { outcome } = worst;

  const affected = nodesOf(all.filter((each) => each.outcome === outcome));
  const nodes = outcome === 'unchanged' || affected.length === 0 ? plan.nodes : affected.length;
  const services = outcome === 'live' || outcome === 'drain' ? all.flatMap((r) => r.services) : [];
  return {
    ...plan,
    outcome,
    nodes,
    atOnce: plan.atOnce && Math.min(plan.atOnce, nodes || plan.atOnce),
    drains: all.some(({ drains }) => drains),
    drained: nodesOf(all.filter((each) => each.drains && each.outcome !== 'blocked')),
    services: [...new Set(services)],
    changes: [...plan.changes, ...joinings(all, planning), ...distinctChanges([worst, ...all])],
    waiting: plan.waiting && !all.some(({ settles }) => settles),
    notChecked: [...new Set(all.flatMap(({ notChecked }) => notChecked))],
    faults: results[0]?.faults ?? [],
    irreconcilable: results.flatMap(({ irreconcilable }) => irreconcilable),
    undoes: all.some(({ undoes }) => undoes),
    takesPolicies: worst.takesPolicies,
    configs: worst.configs,
  };
}

/** Most writes have one transition, whose thousands of nodes then need not be gone through. */
function nodesOf(results: readonly NodesPlan[]): readonly Node[] {
  if (results.length === 1) return results[0]?.nodes ?? [];
  return [...new Set(results.flatMap(({ nodes = [] }) => nodes))];
}

function distinctChanges(results: readonly NodesPlan[]): PlannedChange[] {
  const changes = new Map<string, PlannedChange>();
  for (const change of results.flatMap((each) => each.changes)) {
    const key = `${change.type} ${change.name}`;
    if (!changes.has(key)) changes.set(key, change);
  }
  return [...changes.values()];
}

function joinings(results: readonly NodesPlan[], { membership }: Planning): PlannedChange[] {
  const origins = new Map(membership?.moves.map(({ node, from }) => [node, from]));
  return results
    .filter(({ joining }) => joining)
    .flatMap(({ nodes = [], outcome }) => {
      const needs = outcome === 'reboot' || outcome === 'drain' ? outcome : 'none';
      return nodes.map((node) => membershipChange(node, 'added', origins.get(node), needs));
    });
}

/** Its `from` names the pool at the other end of the move. */
function membershipChange(
  { name }: Node,
  change: 'added' | 'removed',
  other: Pool | undefined,
  needs: PlannedChange['needs'],
): PlannedChange {
  return { type: 'membership', name, change, from: other ? [other.name] : [], needs };
}
