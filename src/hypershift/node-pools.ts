import * as v from 'valibot';
import { Kinds } from '../kube/kinds.ts';
import { isTerminating, keyOf, type Named } from '../kube/object.ts';
import type { Resource } from '../kube/resource.ts';
import { list, read, section, text } from '../kube/shape.ts';

export type ReferenceField = 'config' | 'tuningConfig';

export interface NodePool {
  readonly namespace: string;
  readonly name: string;
  readonly clusterName: string;
  readonly terminating: boolean;
  /** Names of ConfigMaps in the pool's own namespace. */
  readonly config: readonly string[];
  readonly tuningConfig: readonly string[];
  /** The release that its nodes run; empty until the first rollout ends. */
  readonly version: string;
}

const references = list(v.object({ name: text }));
const shape = v.object({
  spec: section({ clusterName: text, config: references, tuningConfig: references }),
  status: section({ version: text }),
});

export const nodePools: Resource<NodePool> = {
  id: 'nodepools',
  kind: Kinds.NodePool,
  reduce(object) {
    const { spec, status } = read(shape, object, 'a NodePool');
    return {
      namespace: object.metadata.namespace,
      name: object.metadata.name,
      clusterName: spec.clusterName,
      terminating: isTerminating(object),
      config: spec.config.map(({ name }) => name),
      tuningConfig: spec.tuningConfig.map(({ name }) => name),
      version: status.version,
    };
  },
  // Deleting a pool never reads its ConfigMaps.
  indexKeys: (pool) =>
    pool.terminating
      ? []
      : (['config', 'tuningConfig'] as const).flatMap((field) =>
          pool[field].map((name) => usedAs(field, { namespace: pool.namespace, name })),
        ),
};

/** The index key of the pools that reference a ConfigMap from one field. */
export function usedAs(field: ReferenceField, configMap: Named): string {
  return `${field}=${keyOf(configMap)}`;
}

export function controlPlaneNamespace(pool: NodePool): string {
  return `${pool.namespace}-${pool.clusterName.replaceAll('.', '-')}`;
}
