import { kindOf, type Kind } from './kinds.ts';
import type { KubeObject, Named } from './object.ts';

/** A set of objects that rules list, and the little that is kept of each. */
export interface Resource<T extends Named = Named> {
  /** Names it in logs and metrics. */
  readonly id: string;
  readonly kind: Kind;
  readonly metadataOnly?: true;
  /** If set, `reduce` reads no label and no annotation but these, so a list may skip the rest. */
  readonly onlyAnnotations?: readonly string[];
  /** Only objects that carry all of these labels, with any value. */
  readonly withLabels?: readonly string[];
  reduce(object: KubeObject): T;
  /** The keys under which `Indexer.find` returns the record. */
  indexKeys?(record: T): string[];
}

export function belongsTo(resource: Resource, object: KubeObject): boolean {
  const labels = resource.withLabels ?? [];
  return (
    kindOf(object) === resource.kind && labels.every((label) => label in object.metadata.labels)
  );
}
