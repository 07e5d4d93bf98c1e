// What `check` assumes where it has no cluster to ask.
import type { NodePool } from '../hypershift/node-pools.ts';
import { supportedForm } from '../hypershift/payload-kinds.ts';
import { sourceOf } from '../hypershift/source.ts';
import { apiVersionOf, Kinds, type Kind } from '../kube/kinds.ts';
import { keyOf, readObject, type KubeObject } from '../kube/object.ts';
import { isRecord } from '../kube/shape.ts';

function objectOf(kind: Kind, fields: object): KubeObject {
  return readObject({ apiVersion: apiVersionOf(kind), kind: kind.kind, ...fields });
}

export function assumedVersion(version: string): KubeObject {
  return objectOf(Kinds.ClusterVersion, {
    metadata: { name: 'version' },
    status: { desired: { version } },
  });
}

export function withRelease(object: KubeObject, version: string | undefined): KubeObject {
  if (!version || object.kind !== Kinds.NodePool.kind) return object;
  return { ...object, status: { ...(isRecord(object.status) && object.status), version } };
}

/** The keys of the ConfigMaps that the pools reference. */
export function listedConfigMaps(pools: readonly NodePool[]): Set<string> {
  return new Set(
    pools.flatMap(({ namespace, config, tuningConfig }) =>
      [...config, ...tuningConfig].map((name) => keyOf({ namespace, name })),
    ),
  );
}

/** A NodePool that references the ConfigMap, if its payload names a kind that HyperShift takes. */
export function assumedPool(configMap: KubeObject, version?: string): KubeObject | undefined {
  const { name, namespace, annotations } = configMap.metadata;
  const { data } = sourceOf(configMap);
  // By pattern, so that a payload is recognised even if its YAML is broken.
  const referenceIf = (payload = ''): object[] =>
    [...payload.matchAll(/\bkind["']?: *["']?(\w+)/g)].some(([, kind = '']) => supportedForm(kind))
      ? [{ name }]
      : [];
  const spec = { config: referenceIf(data.config), tuningConfig: referenceIf(data.tuning) };
  if (spec.config.length + spec.tuningConfig.length === 0) return undefined;
  // The annotations carry the ConfigMap's overrides along.
  return objectOf(Kinds.NodePool, {
    metadata: { name: 'any', namespace, annotations },
    spec,
    status: { version },
  });
}
