import * as v from 'valibot';
import { HYPERSHIFT_GROUP, Kinds } from '../kube/kinds.ts';
import type { Named } from '../kube/object.ts';
import type { Resource } from '../kube/resource.ts';
import { read } from '../kube/shape.ts';
import type { View } from '../view/view.ts';
import { mirrorName } from './mirror-name.ts';
import { controlPlaneNamespace, type NodePool } from './node-pools.ts';
import { sourceOf, type Source } from './source.ts';

/** Its value is "true", but empty on 4.17. */
export const MIRROR_LABEL = `${HYPERSHIFT_GROUP}/mirrored-config`;
export const NODE_POOL_LABEL = `${HYPERSHIFT_GROUP}/nodePool`;

/** The operator's copy of a source ConfigMap, in the hosted control plane's namespace. */
export interface Mirror {
  readonly namespace: string;
  readonly name: string;
  readonly immutable: boolean;
  readonly digest: string;
}

const shape = v.object({ immutable: v.nullish(v.boolean(), false) });

export const mirrors: Resource<Mirror> = {
  id: 'mirrors',
  kind: Kinds.ConfigMap,
  withLabels: [MIRROR_LABEL],
  reduce: (object) => ({
    namespace: object.metadata.namespace,
    name: object.metadata.name,
    immutable: read(shape, object, 'a ConfigMap').immutable,
    digest: sourceOf(object).digest,
  }),
};

/** Nothing on a mirror names its source, so the way there is always forwards from the pool. */
export function mirrorRef(pool: NodePool, source: string): Required<Named> {
  return { namespace: controlPlaneNamespace(pool), name: mirrorName(source, pool.name) };
}

/** A miss in the cache is confirmed: the mirror may be new, or in a namespace that a dump left out. */
export async function immutableMirrorOf(
  view: View,
  pool: NodePool,
  source: string,
): Promise<Mirror | undefined> {
  const ref = mirrorRef(pool, source);
  const cached = (await view.cached(mirrors)).get(ref);
  const stored = cached ? undefined : await view.fetch(Kinds.ConfigMap, ref);
  const mirror = stored ? mirrors.reduce(stored) : cached;
  return mirror?.immutable ? mirror : undefined;
}

/** A source with no mirrored kind left is safe: the operator deletes its mirror. */
export function blocks(mirror: Mirror, source: Source): boolean {
  return mirror.digest !== source.digest && source.isMirrored;
}

/** The KubeletConfigs that the tuning operator makes from profiles, indexed by `<namespace>/<pool>`. */
export const generatedKubeletConfigs: Resource<Required<Named> & { pool: string }> = {
  id: 'generated-kubeletconfigs',
  kind: Kinds.ConfigMap,
  metadataOnly: true,
  withLabels: [
    `${HYPERSHIFT_GROUP}/nto-generated-machine-config`,
    `${HYPERSHIFT_GROUP}/kubeletconfig-config`,
  ],
  reduce: ({ metadata: { namespace, name, labels } }) => ({
    namespace,
    name,
    pool: labels[NODE_POOL_LABEL] ?? '',
  }),
  indexKeys: ({ namespace, pool }) => [`${namespace}/${pool}`],
};
