import { inPlaceFailure } from '../hypershift/rollout.ts';
import { nodePools, type NodePool } from '../kinds/node-pools.ts';
import { diagnose } from '../mco/degradation.ts';
import { shellQuote } from '../text/escape.ts';
import { error, type Finding } from './finding.ts';
import type { Rule } from './rule.ts';
import { NODE_POOL_WRITES, reachedNodePools } from './shared/node-pool-changes.ts';

export const nodePoolDegraded: Rule = {
  id: 'nodepool-degraded',
  action: 'warn',
  docs: {
    summary:
      'Changing the config of a NodePool whose in-place update has failed; in `audit`, every such pool',
    prevents:
      'One degraded node blocks the whole pool, so a further change goes nowhere. Reverting clears ' +
      'the condition, but does not repair the node.',
    example: 'oc edit nodepool workers -n clusters   # its reason is InplaceUpgradeFailed',
    wayOut: 'Repair or replace the node first. The message gives its likely cause.',
  },
  on: NODE_POOL_WRITES,
  reads: [nodePools],
  review: async (context) => (await reachedNodePools(context)).flatMap(failureOf),
  audit: async (view) =>
    (await view.list(nodePools))
      .list()
      .filter(({ terminating }) => !terminating)
      .flatMap((pool) =>
        failureOf(pool).map((finding) => ({
          ...finding,
          object: { kind: 'NodePool', namespace: pool.namespace, name: pool.name },
        })),
      ),
};

function failureOf(pool: NodePool): Finding[] {
  const [name, failure] = [pool.name, inPlaceFailure(pool)];
  if (failure === undefined) return [];
  // Before 4.19 the condition names no node.
  const node = /^Node ([a-z0-9.-]+) in nodepool degraded/.exec(failure)?.[1];
  const blocked = `The in-place update of NodePool ${shellQuote(name)} has failed, and nothing rolls until`;
  if (!node) {
    return [
      error(
        `${blocked} its degraded node is repaired.`,
        'To find the node and the cause, run this in the hosted cluster: poolguard audit',
      ),
    ];
  }
  const diagnosis = diagnose(failure);
  return [
    error(
      `${blocked} node ${node} is repaired: ${diagnosis.cause}.`,
      `Log in to the hosted cluster. ${diagnosis.nextStep(node)}`,
    ),
  ];
}
