// What `check` assumes where it has no cluster to ask.
import type { NodePool } from '../hypershift/node-pools.ts';
import { supportedForm } from '../hypershift/payload-kinds.ts';
import { sourceOf, type Source } from '../hypershift/source.ts';
import { CannotTell } from '../kube/cannot-tell.ts';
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
  const source = sourceOf(configMap);
  const referenceIn = (key: 'config' | 'tuning'): object[] =>
    kindsIn(source, key).some(supportedForm) ? [{ name }] : [];
  const spec = { config: referenceIn('config'), tuningConfig: referenceIn('tuning') };
  if (spec.config.length + spec.tuningConfig.length === 0) return undefined;
  // The annotations carry the ConfigMap's overrides along.
  return objectOf(Kinds.NodePool, {
    metadata: { name: 'any', namespace, annotations },
    spec,
    status: { version },
  });
}

/** The kinds of a payload's documents, and not those that an application's settings only mention. */
function kindsIn(source: Source, key: 'config' | 'tuning'): string[] {
  try {
    const { documents, syntaxErrors } = source[key];
    if (syntaxErrors.length === 0) {
      return documents.flatMap(({ kind, content: { items } }) =>
        kind === 'List' && Array.isArray(items)
          ? items.filter(isRecord).map((item) => String(item.kind))
          : kind,
      );
    }
  } catch (error) {
    if (!(error instanceof CannotTell)) throw error;
  }
  // One that cannot be parsed is recognised by its looks.
  const named = (source.data[key] ?? '').matchAll(/(?:^kind|"kind"): *["']?(\w+)/gm);
  return [...named].map(([, kind = '']) => kind);
}
