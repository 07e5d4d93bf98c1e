import { CannotTell } from '../kube/cannot-tell.ts';
import type { Kind } from '../kube/kinds.ts';
import type { Named } from '../kube/object.ts';
import type { Resource } from '../kube/resource.ts';
import type { Indexer } from '../kube/indexer.ts';
import type { View } from '../view/view.ts';
import { named } from '../text/phrases.ts';
import { BUILD_REFERENCES, builds } from './builds.ts';
import { NODE_REFERENCES, nodes } from './nodes.ts';
import { POOL_REFERENCES, pools } from './pools.ts';
import { configInKey, referenceKey } from './reference-keys.ts';

/** The objects of one kind that hold a config through one field. */
export interface Holders {
  readonly kind: Kind;
  readonly field: string;
  readonly objects: readonly Named[];
}

/** Every reference whose loss breaks something. */
const LIVE_REFERENCES: readonly { resource: Resource; fields: readonly string[] }[] = [
  { resource: pools, fields: POOL_REFERENCES },
  { resource: nodes, fields: NODE_REFERENCES },
  { resource: builds, fields: BUILD_REFERENCES },
];

export interface References {
  /** Every config that is held. */
  configs(): string[];
  holdersOf(config: string): Holders[];
  /** Why some holders could not be read. While there is a gap, no holders is not a proof. */
  readonly gaps: readonly CannotTell[];
}

export async function readReferences(
  list: (resource: Resource) => Promise<Indexer<Named>>,
): Promise<References> {
  const gaps: CannotTell[] = [];
  const sources = await Promise.all(
    LIVE_REFERENCES.map(async ({ resource, fields }) => {
      const table = await list(resource).catch((error: unknown) => {
        if (!(error instanceof CannotTell)) throw error;
        gaps.push(error);
      });
      return { kind: resource.kind, fields, table };
    }),
  );
  return {
    gaps,
    configs: () => [
      ...new Set(sources.flatMap(({ table }) => table?.keys().map(configInKey) ?? [])),
    ],
    holdersOf: (config) =>
      sources
        .flatMap(({ kind, fields, table }) =>
          fields.map((field) => ({
            kind,
            field,
            objects: table?.find(referenceKey(field, config)) ?? [],
          })),
        )
        .filter(({ objects }) => objects.length > 0),
  };
}

/** One holder in the cache is enough. That there is none, only the API server can prove. */
export async function findHolders(view: View, config: string): Promise<Holders[]> {
  const cached = (await readReferences((resource) => view.cached(resource))).holdersOf(config);
  if (cached.length > 0) return cached;
  const references = await readReferences((resource) => view.confirmed(resource));
  const confirmed = references.holdersOf(config);
  if (confirmed.length === 0 && references.gaps[0]) throw references.gaps[0];
  return confirmed;
}

/** One line for each set of objects, such as "Node a: currentConfig, desiredConfig". */
export function describeHolders(holders: readonly Holders[]): string[] {
  const fieldsByObjects = new Map<string, string[]>();
  for (const { kind, field, objects } of holders) {
    const who = named(kind.kind, objects);
    fieldsByObjects.set(who, [...(fieldsByObjects.get(who) ?? []), field]);
  }
  return [...fieldsByObjects].map(([who, fields]) => `${who}: ${fields.join(', ')}`);
}
