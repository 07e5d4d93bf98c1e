import { MACHINE_CONFIG } from '../../hypershift/payload-kinds.ts';
import { documentsOf } from '../../hypershift/source.ts';
import { configMaps } from '../../kinds/config-maps.ts';
import { keyOf } from '../../kube/object.ts';
import { nodePools, type NodePool } from '../../kinds/node-pools.ts';
import { unlessCannotTell } from '../../kube/cannot-tell.ts';
import type { PoolPlan } from '../../planner/pool-plan.ts';
import type { Context } from '../../rules/rule.ts';
import { planNodePool } from '../../rules/shared/node-pool-plan.ts';
import { targetOf } from '../../rules/shared/payloads.ts';
import { stopsPool } from '../../rules/validation/machine-config/invalid.ts';
import {
  loadNodePoolConfig,
  nodePoolsReferencing,
  type LoadedConfig,
} from '../../view/node-pool-configs.ts';
import type { Change } from '../../view/overlay.ts';
import type { View } from '../../view/view.ts';

/** What some changes together do to each NodePool that one of them reaches. */
export async function planNodePools(
  changes: readonly Change[],
  before: View,
  after: View,
  context: Context,
): Promise<PoolPlan[]> {
  const reached = new Map<string, { pool: NodePool; by: Change[] }>();
  for (const change of changes) {
    for (const pool of await poolsNamedBy(change, after)) {
      const { by = [] } = reached.get(keyOf(pool)) ?? {};
      reached.set(keyOf(pool), { pool, by: [...by, change] });
    }
  }

  const plans = [...reached.values()].map(async ({ pool, by }): Promise<PoolPlan> => {
    const own = by.findLast(({ kind }) => kind === nodePools);
    const old = own ? own.oldObject && nodePools.transform(own.oldObject) : pool;
    const change = {
      before: old && (await loadNodePoolConfig(before, old)),
      after: await loadNodePoolConfig(after, pool),
    };
    const plan = await planNodePool(change, after, context);
    const reachedBy = by.map(({ kind, object: { metadata } }) => ({
      kind: kind.kind,
      namespace: metadata.namespace,
      name: metadata.name,
    }));
    if (own?.operation === 'DELETE') return { ...plan, ...removal(pool), reachedBy };
    const blocked = plan.outcome !== 'unchanged' && failsOnNodes(change.after, context);
    return { ...plan, reachedBy, outcome: blocked ? 'blocked' : plan.outcome };
  });
  return Promise.all(plans);
}

async function poolsNamedBy({ kind, object }: Change, view: View): Promise<readonly NodePool[]> {
  if (kind === nodePools) return [nodePools.transform(object)];
  if (kind !== configMaps) return [];
  // If NodePools cannot be read, the rules have said so.
  return (await unlessCannotTell(nodePoolsReferencing(view, object.metadata))) ?? [];
}

function removal({ name }: NodePool): Pick<PoolPlan, 'outcome' | 'changes' | 'drains'> {
  const changes = [
    { type: 'membership', name, change: 'removed', from: [name], needs: 'drain' },
  ] as const;
  return { outcome: 'replace', drains: true, changes };
}

function failsOnNodes(config: LoadedConfig, context: Context): boolean {
  const { versions, firstBoot } = targetOf(config, context);
  return documentsOf(config, MACHINE_CONFIG).some(({ content }) =>
    stopsPool(content, versions, firstBoot),
  );
}
