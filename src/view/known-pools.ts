import { pools, type Pool } from '../kinds/pools.ts';
import { unlessCannotTell } from '../kube/cannot-tell.ts';
import { readObject } from '../kube/object.ts';
import { NODE_ROLE_PREFIX } from '../mco/membership.ts';
import { MCO_GROUP, ROLE_LABEL } from '../mco/names.ts';
import type { View } from './view.ts';

/** As the operator creates them. */
const BUILT_IN = ['master', 'worker'].map((name) =>
  pools.transform(
    readObject({
      metadata: {
        name,
        labels: { [`${MCO_GROUP}/mco-built-in`]: '', [`pools.operator.${MCO_GROUP}/${name}`]: '' },
      },
      spec: {
        machineConfigSelector: { matchLabels: { [ROLE_LABEL]: name } },
        nodeSelector: { matchLabels: { [NODE_ROLE_PREFIX + name]: '' } },
      },
    }),
  ),
);

/**
 * The pools in a view, with master and worker: every cluster has those two, even if a dump or a
 * folder of manifests does not show them. A hosted cluster has no pools at all.
 *
 * @param hasCluster Without one, it is no failure that pools cannot be listed.
 */
export async function knownPools(view: View, hasCluster: boolean): Promise<readonly Pool[]> {
  const store = await (hasCluster ? view.list(pools) : unlessCannotTell(view.list(pools)));
  if (store && !store.served) return [];
  const custom = store?.list().filter(({ name }) => !BUILT_IN.some((pool) => pool.name === name));
  const builtIn = BUILT_IN.map((pool) => completed(store?.get(pool) ?? pool));
  return [...builtIn, ...(custom ?? [])];
}

/**
 * A manifest for a built-in pool often holds only what it adds, such as `paused` or a label. Once
 * it is applied, the pool still has the operator's labels and selectors.
 */
export function completed(pool: Pool): Pool {
  const original = BUILT_IN.find(({ name }) => name === pool.name);
  if (!original) return pool;
  const isPatch = !pool.nodeSelector && !pool.machineConfigSelector;
  const { nodeSelector, machineConfigSelector } = isPatch ? original : pool;
  const labels = { ...original.labels, ...pool.labels };
  return { ...pool, labels, nodeSelector, machineConfigSelector };
}
