import { Kinds } from '../kube/kinds.ts';
import { isTerminating } from '../kube/object.ts';
import type { Resource } from '../kube/resource.ts';
import type { StringMap } from '../kube/shape.ts';

export interface MachineConfig {
  readonly name: string;
  readonly labels: StringMap;
  readonly owner: { readonly name: string; readonly uid: string } | undefined;
  readonly terminating: boolean;
}

/** Indexed by the uid of the pool that owns them. */
export const machineConfigs: Resource<MachineConfig> = {
  id: 'machineconfigs',
  kind: Kinds.MachineConfig,
  metadataOnly: true,
  reduce(object) {
    const { name, labels, ownerReferences } = object.metadata;
    return {
      name,
      labels,
      owner: ownerReferences.find(({ kind }) => kind === Kinds.MachineConfigPool.kind),
      terminating: isTerminating(object),
    };
  },
  indexKeys: ({ owner }) => (owner?.uid ? [owner.uid] : []),
};
