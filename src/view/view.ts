import type { Kind } from '../kube/kinds.ts';
import type { KubeObject, Named } from '../kube/object.ts';
import type { Resource } from '../kube/resource.ts';
import type { Indexer } from '../kube/indexer.ts';

/**
 * All that a rule can know about the cluster. Each method rejects with CannotTell sooner than
 * give an empty answer that might be wrong. Within one review, a repeated read is free.
 */
export interface View {
  /** Costs nothing, and may lag. */
  cached<T extends Named>(resource: Resource<T>): Promise<Indexer<T>>;
  /** Holds every write that was stored before the review began. Costs a list. */
  confirmed<T extends Named>(resource: Resource<T>): Promise<Indexer<T>>;
  /** One whole object as it is now, or undefined if there is none. */
  fetch(kind: Kind, ref: Named): Promise<KubeObject | undefined>;
}
