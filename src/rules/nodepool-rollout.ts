import { isPaused, rolloutCauses } from '../hypershift/rollout.ts';
import { isStuckOn } from '../hypershift/source.ts';
import type { NodePool } from '../kinds/node-pools.ts';
import { unlessCannotTell } from '../kube/cannot-tell.ts';
import { shellQuote } from '../text/escape.ts';
import { count, listing } from '../text/phrases.ts';
import { immutableMirrorOf, type LoadedConfig } from '../view/node-pool-configs.ts';
import type { View } from '../view/view.ts';
import { error, warning } from './finding.ts';
import type { Context, Rule } from './rule.ts';
import { NODE_POOL_READS, NODE_POOL_WRITES, nodePoolChanges } from './shared/node-pool-changes.ts';
import { checkNodePoolConfig, OPERATOR_READS } from './validation/node-pool/config.ts';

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
  on: NODE_POOL_WRITES,
  reads: [...NODE_POOL_READS, ...OPERATOR_READS],

  async review(context) {
    const changes = (await nodePoolChanges(context)).filter(
      ({ after: { pool } }) => pool.nodes > 0 && pool.strategy !== 'None',
    );
    const rolling = await Promise.all(
      changes.map(async ({ before, after }) => ({
        pool: after.pool,
        rolls: before && (await rollsNodes(before, after, context.after, context)),
      })),
    );

    return (['will', 'may'] as const).flatMap((likelihood) => {
      const pools = rolling.filter(({ rolls }) => rolls === likelihood).map(({ pool }) => pool);
      if (pools.length === 0) return [];
      const total = pools.reduce((sum, { nodes }) => sum + nodes, 0);
      const message = listing(
        `This ${likelihood} roll ${count(total, 'node')}:`,
        pools.map((pool) => describe(pool, context.now)),
      );
      const namespace = shellQuote(context.change.object.metadata.namespace);
      const remedy = `To follow it: oc get nodepools -n ${namespace} --watch`;
      return [(likelihood === 'will' ? error : warning)(message, remedy)];
    });
  },
};

function describe(pool: NodePool, now: Date): string {
  const paused = isPaused(pool, now) ? ', once it is no longer paused' : '';
  return `NodePool ${shellQuote(pool.name)}: ${count(pool.nodes, 'node')}, ${EFFECTS[pool.strategy]}${paused}`;
}

/** `blocked` means that the operator stops before it rolls anything. */
export async function rollsNodes(
  before: LoadedConfig,
  after: LoadedConfig,
  view: View,
  context: Context,
): Promise<'will' | 'may' | 'no' | 'blocked'> {
  const [unread] = [...before.cannotTell, ...after.cannotTell];
  if (unread) throw unread;
  const isRefused = async (config: LoadedConfig): Promise<boolean> =>
    config.missing.length > 0 ||
    (await checkNodePoolConfig(config, view, context)).some(({ severity }) => severity === 'error');

  const mirrorsAfter = await matchesWithMirrors(after, view);
  if (mirrorsAfter.includes(false) || (await isRefused(after))) return 'blocked';
  // The nodes run whatever came before the broken config, which is no longer known.
  if (await isRefused(before)) return 'may';
  if ((await matchesWithMirrors(before, view)).includes(false)) {
    // A return to what the mirrors hold is a return to what the nodes run.
    return mirrorsAfter.length > 0 && mirrorsAfter.every(Boolean) ? 'no' : 'may';
  }
  const causes = rolloutCauses(before, after);
  if (causes.length === 0) return 'no';
  return causes.every((cause) => cause === 'tuned') ? 'may' : 'will';
}

/** For each mirrored source, whether its immutable mirror holds the same. Undefined if it has none. */
function matchesWithMirrors(
  { pool, config }: LoadedConfig,
  view: View,
): Promise<(boolean | undefined)[]> {
  const mirrored = config.filter(({ isMirrored }) => isMirrored);
  return Promise.all(
    mirrored.map(async (source) => {
      const mirror = await unlessCannotTell(immutableMirrorOf(view, pool, source.name));
      return mirror && !isStuckOn(mirror, source);
    }),
  );
}
