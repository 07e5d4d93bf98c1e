import { isDeepStrictEqual } from 'node:util';
import { mirrorRef } from '../hypershift/names.ts';
import { sourceOf, type NodePoolConfig, type SourceConfigMap } from '../hypershift/source.ts';
import { configMaps, mirrors, type Mirror } from '../kinds/config-maps.ts';
import { nodePools, REFERENCE_FIELDS, usedAs, type NodePool } from '../kinds/node-pools.ts';
import { CannotTell } from '../kube/cannot-tell.ts';
import type { Named } from '../kube/object.ts';
import type { Change } from './overlay.ts';
import { getRecord, type View } from './view.ts';

export type LoadedConfig = NodePoolConfig & { readonly pool: NodePool };

export async function loadNodePoolConfig(view: View, pool: NodePool): Promise<LoadedConfig> {
  const missing: NodePoolConfig['missing'][number][] = [];
  const cannotTell: CannotTell[] = [];
  const [config = [], tuningConfig = []] = await Promise.all(
    REFERENCE_FIELDS.map(async (field) => {
      const reads = await Promise.allSettled(
        pool[field].map((name) => getRecord(view, configMaps, { namespace: pool.namespace, name })),
      );
      return reads.flatMap((read, index): SourceConfigMap[] => {
        if (read.status === 'fulfilled' && read.value) return [read.value];
        if (read.status === 'fulfilled') missing.push({ field, name: pool[field][index] ?? '' });
        else if (read.reason instanceof CannotTell) cannotTell.push(read.reason);
        else throw read.reason;
        return [];
      });
    }),
  );
  return { pool, config, tuningConfig, missing, cannotTell };
}

export async function nodePoolsReferencing(view: View, configMap: Named): Promise<NodePool[]> {
  const all = await view.list(nodePools);
  return [...new Set(REFERENCE_FIELDS.flatMap((field) => all.byIndex(usedAs(field, configMap))))];
}

/** The pools whose nodes a change reaches. Scaling, metadata and teardown reach none. */
export async function nodePoolsReachedBy(
  { operation, kind, object, oldObject }: Change,
  view: View,
): Promise<NodePool[]> {
  if (kind === configMaps) {
    const [now, old] = [sourceOf(object).data, oldObject && sourceOf(oldObject).data];
    const same = old && now.config === old.config && now.tuning === old.tuning;
    return same ? [] : nodePoolsReferencing(view, object.metadata);
  }
  if (kind !== nodePools || operation === 'DELETE') return [];
  const [pool, old] = [nodePools.transform(object), oldObject && nodePools.transform(oldObject)];
  const inputs = [...REFERENCE_FIELDS, 'releaseImage', 'osImageStream'] as const;
  if (pool.terminating || inputs.every((key) => isDeepStrictEqual(pool[key], old?.[key]))) {
    return [];
  }
  // Its status does not show yet that an upgrade begins.
  const upgrades = old && old.releaseImage !== pool.releaseImage;
  return [upgrades ? { ...pool, versions: [old.versions[0] ?? '', pool.targetVersion] } : pool];
}

/** A miss in the cache is confirmed: the mirror may be new, or in a namespace that a dump left out. */
export async function immutableMirrorOf(
  view: View,
  pool: NodePool,
  source: string,
): Promise<Mirror | undefined> {
  const ref = mirrorRef(pool, source);
  const cached = (await view.list(mirrors)).get(ref);
  const stored = cached ? undefined : await view.get(configMaps, ref);
  const mirror = stored ? mirrors.transform(stored) : cached;
  return mirror?.immutable ? mirror : undefined;
}
