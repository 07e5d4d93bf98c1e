import { CannotTell } from '../kube/cannot-tell.ts';
import { Kinds } from '../kube/kinds.ts';
import type { View } from '../view/view.ts';
import type { Fault } from '../mco/fault.ts';
import type { NodePool, ReferenceField } from './node-pools.ts';
import { isKind, type PayloadDocument } from './payload.ts';
import { sourceOf, type Source } from './source.ts';

/** A NodePool with the ConfigMaps that it references, once for each reference. */
export interface PoolConfig {
  readonly pool: NodePool;
  readonly config: readonly Source[];
  readonly tuningConfig: readonly Source[];
  readonly missing: readonly { field: ReferenceField; name: string }[];
  /** Why some could not be read. The rest are still worth checking. */
  readonly gaps: readonly CannotTell[];
}

/** A fault in one ConfigMap or, with no `source`, in what a pool's ConfigMaps amount to. */
export interface PoolFault extends Fault {
  readonly source?: string;
  /** Where in the ConfigMap, such as `data.config (line 12)`. */
  readonly place?: string;
}

/** Reads the pool's ConfigMaps live. `written` stands in for the stored one of its name. */
export async function loadPoolConfig(
  view: View,
  pool: NodePool,
  written?: { name: string; source: Source | undefined },
): Promise<PoolConfig> {
  const unread = new Map<string, CannotTell>();
  const load = async (name: string): Promise<Source | undefined> => {
    if (name === written?.name) return written.source;
    try {
      const configMap = await view.fetch(Kinds.ConfigMap, { namespace: pool.namespace, name });
      return configMap && sourceOf(configMap);
    } catch (error) {
      if (!(error instanceof CannotTell)) throw error;
      unread.set(name, error);
      return undefined;
    }
  };
  const [config, tuningConfig] = await Promise.all([
    Promise.all(pool.config.map(load)),
    Promise.all(pool.tuningConfig.map(load)),
  ]);
  const absent = (field: ReferenceField, loaded: unknown[]): PoolConfig['missing'] =>
    pool[field].flatMap((name, index) =>
      loaded[index] || unread.has(name) ? [] : [{ field, name }],
    );
  return {
    pool,
    config: config.filter((source) => source !== undefined),
    tuningConfig: tuningConfig.filter((source) => source !== undefined),
    missing: [...absent('config', config), ...absent('tuningConfig', tuningConfig)],
    gaps: [...unread.values()],
  };
}

export function documentsOf({ config, tuningConfig }: PoolConfig, kind: string): PayloadDocument[] {
  return [
    ...config.flatMap((source) => source.config.documents),
    ...tuningConfig.flatMap((source) => source.tuning.documents),
  ].filter((document) => isKind(document, kind));
}

export function locate(
  faults: readonly Fault[],
  source: Source,
  key: string,
  line?: number,
): PoolFault[] {
  const place = `data.${key}${line && line > 1 ? ` (from line ${line})` : ''}`;
  return faults.map((fault) => ({ ...fault, source: source.name, place }));
}
