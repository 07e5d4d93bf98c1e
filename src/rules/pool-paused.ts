import { updateInProgress } from '../hypershift/conditions.ts';
import { isPaused } from '../hypershift/rollout.ts';
import { nodePools, type NodePool } from '../kinds/node-pools.ts';
import { nodes } from '../kinds/nodes.ts';
import { pools } from '../kinds/pools.ts';
import { unlessCannotTell } from '../kube/cannot-tell.ts';
import { groupBy } from '../kube/group-by.ts';
import type { Rollout } from '../mco/rollout.ts';
import { outcomeBetween } from '../planner/between.ts';
import type { PoolPlan } from '../planner/pool-plan.ts';
import { quote, shellQuote } from '../text/escape.ts';
import { count } from '../text/phrases.ts';
import type { View } from '../view/view.ts';
import { unpause } from './audit/oc-commands.ts';
import { readRollouts } from './audit/rollouts.ts';
import { about, asCannotTell, error, type Finding } from './finding.ts';
import type { Context, Rule } from './rule.ts';

const COSTS: Partial<Record<PoolPlan['outcome'], (nodes: string) => string>> = {
  unchanged: (nodes) => `updates ${nodes} with no drain or reboot`,
  live: (nodes) => `updates ${nodes} with no drain or reboot`,
  drain: (nodes) => `drains ${nodes} without a reboot`,
  reboot: (nodes) => `reboots ${nodes}`,
  blocked: (nodes) => `sends ${nodes} a config that cannot be applied`,
};

export const poolPaused: Rule = {
  id: 'pool-paused',
  action: 'warn',
  docs: {
    summary: 'A paused pool or NodePool with a change waiting, and what unpausing will cost',
    prevents:
      'A forgotten pause. Changes and upgrades pile up behind it, and all arrive at once when ' +
      'somebody lifts it. A paused pool with nothing waiting passes.',
    example: 'poolguard audit   # a pool has spec.paused, and a newer config than its nodes',
    wayOut: 'Unpause the pool at a time when its nodes may be disrupted.',
  },
  on: [],
  reads: [pools, nodes, nodePools],

  async audit(view, context) {
    const findings = await Promise.all([
      pausedPools(view, context).catch(asCannotTell),
      view
        .list(nodePools)
        .then(
          (all) => all.list().flatMap((pool) => pausedNodePool(pool, context.now)),
          asCannotTell,
        ),
    ]);
    return findings.flat();
  },
};

async function pausedPools(view: View, context: Context): Promise<Finding[]> {
  const waiting = (await readRollouts(view, context.now)).filter(
    ({ pool, pending }) => pool.paused && pending && !pool.terminating,
  );
  const findings = waiting.map(async (rollout) => {
    const { pool } = rollout;
    const costs = await unlessCannotTell(costsOf(view, context, rollout));
    const cost = costs?.length
      ? `Unpausing ${costs.join(', and ')}.`
      : 'Its configs could not be compared, so expect unpausing to reboot its nodes.';
    return about(pools, pool, [
      error(
        `${shellQuote(pool.name)} is paused, and ${shellQuote(pool.specConfig)} is waiting.\n${cost}`,
        `When that suits you: ${unpause(pool)}`,
      ),
    ]);
  });
  return (await Promise.all(findings)).flat();
}

/** Each node goes from its own config to the target, so a pool paused halfway may have several costs. */
async function costsOf(view: View, context: Context, rollout: Rollout): Promise<string[]> {
  const { pool, members, total, budget } = rollout;
  const behind = members.filter(
    ({ currentConfig }) => currentConfig && currentConfig !== pool.specConfig,
  );
  const groups =
    members.length > 0
      ? groupBy(behind, (node) => node.currentConfig).map((group) => ({
          from: group[0].currentConfig,
          size: group.length,
        }))
      : [{ from: pool.statusConfig, size: total }];
  return Promise.all(
    groups.map(async ({ from, size }) => {
      const { outcome, changes } = await outcomeBetween(view, context, pool, from, pool.specConfig);
      const first = changes.find(({ needs }) => needs === outcome) ?? changes[0];
      const pace = size > budget ? `, ${budget} at a time` : '';
      const cause = first ? ` (first cause: ${first.type} ${quote(first.name)})` : '';
      const who = size > 0 ? count(size, 'node') : 'its nodes';
      return (COSTS[outcome]?.(who) ?? `may reboot ${who}`) + pace + cause;
    }),
  );
}

function pausedNodePool(pool: NodePool, now: Date): Finding[] {
  if (pool.terminating || !isPaused(pool, now) || !updateInProgress(pool)) return [];
  const name = shellQuote(pool.name);
  const cost = pool.strategy === 'InPlace' ? 'updates in place' : 'replaces';
  return about(nodePools, pool, [
    error(
      `${name} is paused, and an update is waiting.\nUnpausing ${cost} ${count(pool.nodes, 'node')}.`,
      `When that suits you: oc patch nodepool ${name} -n ${shellQuote(pool.namespace)} --type merge -p '{"spec":{"pausedUntil":null}}'`,
    ),
  ]);
}
