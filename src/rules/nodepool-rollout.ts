import { isPaused, type NodePool } from '../hypershift/node-pools.ts';
import { rollsNodes } from '../hypershift/rollout.ts';
import { shellQuote } from '../text/escape.ts';
import { count, listing } from '../text/phrases.ts';
import { warning, violation, type Rule } from './rule.ts';
import { NODEPOOL_CONFIG_WRITES, poolChanges } from './shared/nodepool-changes.ts';

const EFFECTS = {
  Replace: 'replaced (Replace)',
  OnDelete: 'replaced as you delete their machines (Replace, OnDelete)',
  InPlace: 'drained and rebooted (InPlace)',
  None: '',
};

export const nodePoolRollout: Rule = {
  id: 'nodepool-rollout',
  action: 'warn',
  docs: {
    summary: "A change that will replace or reboot a NodePool's nodes",
    prevents:
      'One ConfigMap edit rolls every pool that references it, at once and across hosted clusters. ' +
      'The warning names the pools, their node counts and strategies, and which are paused. ' +
      'Renaming a ConfigMap rolls nothing; nor does a comment, except in an image policy or mirror set.',
    example: 'oc apply --dry-run=server -f chrony-configmap.yaml   # asks, and changes nothing',
    wayOut: 'To roll one pool at a time, set `spec.pausedUntil` on the others first.',
  },
  matches: NODEPOOL_CONFIG_WRITES,

  async review(change, view) {
    const changes = (await poolChanges(change, view)).filter(
      ({ after: { pool } }) => pool.nodes > 0 && pool.strategy !== 'None',
    );
    const rolling = await Promise.all(
      changes.map(async ({ before, after }) => ({
        pool: after.pool,
        rolls: before && (await rollsNodes(before, after, view)),
      })),
    );

    return (['will', 'may'] as const).flatMap((likelihood) => {
      const pools = rolling.filter(({ rolls }) => rolls === likelihood).map(({ pool }) => pool);
      if (pools.length === 0) return [];
      const total = pools.reduce((sum, { nodes }) => sum + nodes, 0);
      const message = listing(
        `This ${likelihood} roll ${count(total, 'node')}:`,
        pools.map((pool) => describe(pool, change.time)),
      );
      const remedy = `To follow it: oc get nodepools -n ${shellQuote(change.object.metadata.namespace)} --watch`;
      return [(likelihood === 'will' ? violation : warning)(message, remedy)];
    });
  },
};

function describe(pool: NodePool, now: Date): string {
  const paused = isPaused(pool, now) ? ', once it is no longer paused' : '';
  return `NodePool ${shellQuote(pool.name)}: ${count(pool.nodes, 'node')}, ${EFFECTS[pool.strategy]}${paused}`;
}
