import { machineConfigs, OWN_PREFIX } from '../kinds/machine-configs.ts';
import { pools, type Pool } from '../kinds/pools.ts';
import { apiVersionOf } from '../kube/api-resource.ts';
import { LAST_APPLIED, type KubeObject } from '../kube/object.ts';
import { isRecord } from '../kube/shape.ts';
import { shellQuote } from '../text/escape.ts';
import { isRedacted, specOf } from './machine-config-spec.ts';
import { isRendered } from './names.ts';

export const NODE_COPY = '/etc/machine-config-daemon/currentconfig';

/** Why nodes would come to harm if this copy were restored, if they would. */
export function flawInCopy(copy: KubeObject): string | undefined {
  const { name } = copy.metadata;
  if (!isRendered(name))
    return `${shellQuote(name)} is not a rendered config; apply it with oc instead`;
  const spec = specOf(copy);
  const { storage, systemd, passwd } = spec.ignition.config;
  const real = `the real one is ${NODE_COPY} on a node that runs it`;
  // Insights writes null where the files were.
  const nulled =
    isRecord(spec.config) && isRecord(spec.config.storage) && spec.config.storage.files === null;
  if (isRedacted(spec) || nulled)
    return `this copy of ${shellQuote(name)} has been redacted; ${real}`;
  if (!storage?.files?.length && !systemd?.units?.length && !passwd?.users?.length) {
    return `this copy of ${shellQuote(name)} is hollow, with no files or units, as /etc/ignition-machine-config-encapsulated.json and its .bak are; ${real}`;
  }
  return undefined;
}

/** The object to create. It has no labels, since a pool would then take it as an input. */
export function restored({ metadata, spec }: KubeObject, owner: Pool | undefined): object {
  const annotations = Object.entries(metadata.annotations).filter(
    ([key]) => key !== LAST_APPLIED && !key.startsWith(OWN_PREFIX),
  );
  // With the copy's own owner, whose uid may be stale, it would be collected at once.
  const ownerReferences = owner && [
    {
      apiVersion: apiVersionOf(pools),
      kind: pools.kind,
      name: owner.name,
      uid: owner.uid,
      controller: true,
      blockOwnerDeletion: true,
    },
  ];
  return {
    apiVersion: apiVersionOf(machineConfigs),
    kind: machineConfigs.kind,
    metadata: {
      name: metadata.name,
      annotations: Object.fromEntries(annotations),
      ownerReferences,
    },
    spec,
  };
}
