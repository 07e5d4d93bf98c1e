import { isDeepStrictEqual } from 'node:util';
import { nodePools, REFERENCE_FIELDS, usedAs, type NodePool } from '../../hypershift/node-pools.ts';
import { loadPoolConfig, type PoolConfig } from '../../hypershift/pool-config.ts';
import { sourceOf } from '../../hypershift/source.ts';
import { Kinds } from '../../kube/kinds.ts';
import { memoize } from '../../kube/memoize.ts';
import type { KubeObject } from '../../kube/object.ts';
import type { View } from '../../view/view.ts';
import type { Change, Rule } from '../rule.ts';

/** The writes that can change what a NodePool reads. */
export const NODEPOOL_CONFIG_WRITES: Rule['matches'] = [
  { kind: Kinds.NodePool, operations: ['CREATE', 'UPDATE'] },
  { kind: Kinds.ConfigMap, operations: ['CREATE', 'UPDATE'] },
];

export interface PoolChange {
  /** Undefined for a new pool. */
  readonly before: PoolConfig | undefined;
  readonly after: PoolConfig;
}

/** The pools whose config a write changes. Scaling, metadata and teardown change none. */
export async function changedPools(
  { kind, object, oldObject }: Change,
  view: View,
): Promise<NodePool[]> {
  if (kind === Kinds.NodePool) {
    const [pool, old] = [nodePools.reduce(object), oldObject && nodePools.reduce(oldObject)];
    const same = REFERENCE_FIELDS.every((field) =>
      isDeepStrictEqual(pool[field], old?.[field] ?? []),
    );
    return same || pool.terminating ? [] : [pool];
  }
  const [now, old] = [sourceOf(object).data, oldObject && sourceOf(oldObject).data];
  if (old && now.config === old.config && now.tuning === old.tuning) return [];
  return poolsReferencing(object, view);
}

export async function poolsReferencing({ metadata }: KubeObject, view: View): Promise<NodePool[]> {
  const table = await view.cached(nodePools);
  return [...new Set(REFERENCE_FIELDS.flatMap((field) => table.find(usedAs(field, metadata))))];
}

/** Each changed pool with its ConfigMaps, worked out once for all the rules of a review. */
export const poolChanges = memoize(loadPoolChanges);

async function loadPoolChanges(change: Change, view: View): Promise<PoolChange[]> {
  const { kind, object, oldObject } = change;
  const withConfigMap = (pool: NodePool, state?: KubeObject): Promise<PoolConfig> =>
    loadPoolConfig(view, pool, { name: object.metadata.name, source: state && sourceOf(state) });
  return Promise.all(
    (await changedPools(change, view)).map(async (pool) => {
      if (kind === Kinds.ConfigMap) {
        const after = await withConfigMap(pool, object);
        return { before: await withConfigMap(pool, oldObject), after };
      }
      const after = await loadPoolConfig(view, pool);
      return {
        before: oldObject && (await loadPoolConfig(view, nodePools.reduce(oldObject))),
        after,
      };
    }),
  );
}
