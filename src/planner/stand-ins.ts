import { stringify } from 'smol-toml';
import { indexerOf } from '../kinds/kind.ts';
import { machineConfigs } from '../kinds/machine-configs.ts';
import { pools, type Pool } from '../kinds/pools.ts';
import { unlessCannotTell } from '../kube/cannot-tell.ts';
import { readObject } from '../kube/object.ts';
import { generatedConfig } from '../mco/generated/generated-config.ts';
import { readPoolScopedConfig } from '../mco/generated/pool-scoped-config.ts';
import { SEARCH_REGISTRIES } from '../mco/generated/registries.ts';
import { NODE_ROLE_PREFIX } from '../mco/membership.ts';
import { isBuiltInPool, ROLE_LABEL } from '../mco/names.ts';
import { REGISTRIES_CONF } from '../mco/registries-conf.ts';
import type { Change } from '../view/overlay.ts';
import type { View } from '../view/view.ts';
import { POOL_SCOPED } from './generated.ts';

// What every cluster has, for when there are only manifests.

const POOL_LABEL_PREFIX = 'pools.operator.machineconfiguration.openshift.io/';

/** Of MCO's own configs, only this file can change an outcome. The name sorts before any real one. */
export const BASE_CONFIG = generatedConfig("(MCO's own configs)", 'worker', [], {
  [REGISTRIES_CONF]: stringify({ 'unqualified-search-registries': SEARCH_REGISTRIES }),
});

/** A view in which whatever the manifests do not hold does not exist. */
export function manifestsAlone(view: View): View {
  return {
    list: async (kind, options) =>
      (await unlessCannotTell(view.list(kind, options))) ?? indexerOf(kind),
    get: (kind, ref) => unlessCannotTell(view.get(kind, ref)),
  };
}

/** Master, worker, and the pools that the changes name by a role or by a pool's usual label. */
export function namedPools(changes: readonly Change[]): string[] {
  const names = changes.flatMap(({ kind, object, oldObject }) =>
    [object, oldObject ?? object].flatMap((each) => {
      if (kind === machineConfigs) return each.metadata.labels[ROLE_LABEL] || [];
      if (!POOL_SCOPED.some(([, scoped]) => scoped === kind)) return [];
      const selector = readPoolScopedConfig(each).poolSelector;
      return [
        ...Object.keys(selector?.matchLabels ?? {}),
        ...(selector?.matchExpressions ?? []).map(({ key }) => key),
      ]
        .filter((label) => label.startsWith(POOL_LABEL_PREFIX))
        .map((label) => label.slice(POOL_LABEL_PREFIX.length));
    }),
  );
  return [...new Set(['master', 'worker', ...names])];
}

/** The pools of the manifests, and a usual one for each of the other names. */
export function withStandIns(given: readonly Pool[], names: readonly string[]): Pool[] {
  const missing = names.filter((name) => !given.some((pool) => pool.name === name));
  // A repository often holds only the fields of a built-in pool that it sets.
  const completed = given.map((pool) => {
    if (!isBuiltInPool(pool.name)) return pool;
    const usual = usualPool(pool.name);
    return {
      ...pool,
      labels: { ...usual.labels, ...pool.labels },
      machineConfigSelector: pool.machineConfigSelector ?? usual.machineConfigSelector,
      nodeSelector: pool.nodeSelector ?? usual.nodeSelector,
    };
  });
  return [...completed, ...missing.map(usualPool)];
}

function usualPool(name: string): Pool {
  const roles = isBuiltInPool(name) ? [name] : ['worker', name];
  const spec = {
    machineConfigSelector: {
      matchExpressions: [{ key: ROLE_LABEL, operator: 'In', values: roles }],
    },
    nodeSelector: { matchLabels: { [NODE_ROLE_PREFIX + name]: '' } },
  };
  const labels = { [POOL_LABEL_PREFIX + name]: '' };
  return pools.transform(readObject({ metadata: { name, labels }, spec }));
}
