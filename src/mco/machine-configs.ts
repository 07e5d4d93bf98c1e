import { Kinds } from '../kube/kinds.ts';
import { isTerminating } from '../kube/object.ts';
import type { Resource } from '../kube/resource.ts';
import type { StringMap } from '../kube/shape.ts';
import type { View } from '../view/view.ts';

export const OWN_PREFIX = 'poolguard.dev/';
/** Keeps a deleted rendered config readable while it is needed. The name is a stored format. */
export const FINALIZER = `${OWN_PREFIX}in-use`;

export interface MachineConfig {
  readonly name: string;
  readonly labels: StringMap;
  readonly owner: { readonly name: string; readonly uid: string } | undefined;
  readonly terminating: boolean;
  readonly finalizers: readonly string[];
  readonly resourceVersion: string;
  /** Only poolguard's: kubectl keeps a whole copy of the body in one of the others. */
  readonly ownAnnotations: StringMap;
}

/** Indexed by the uid of the pool that owns them. */
export const machineConfigs: Resource<MachineConfig> = {
  id: 'machineconfigs',
  kind: Kinds.MachineConfig,
  metadataOnly: true,
  reduce(object) {
    const { name, labels, annotations, ownerReferences, finalizers, resourceVersion } =
      object.metadata;
    return {
      name,
      labels,
      owner: ownerReferences.find(({ kind }) => kind === Kinds.MachineConfigPool.kind),
      terminating: isTerminating(object),
      finalizers,
      resourceVersion,
      ownAnnotations: Object.fromEntries(
        Object.entries(annotations).filter(([key]) => key.startsWith(OWN_PREFIX)),
      ),
    };
  },
  indexKeys: ({ owner }) => (owner?.uid ? [owner.uid] : []),
};

/**
 * A list may be older than a reference, so an absence is confirmed by a read of its own. Nothing is
 * absent where MachineConfigs are not served: a hosted cluster's Nodes hold hashes, not names.
 */
export async function isAbsent(view: View, name: string): Promise<boolean> {
  const configs = await view.cached(machineConfigs);
  return (
    configs.served && !configs.get({ name }) && !(await view.fetch(Kinds.MachineConfig, { name }))
  );
}

export function hasFinalizer(config: MachineConfig): boolean {
  return config.finalizers.includes(FINALIZER);
}
