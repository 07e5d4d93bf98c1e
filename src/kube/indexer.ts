import { isDeepStrictEqual } from 'node:util';
import { keyOf, type Named } from './object.ts';
import type { Resource } from './resource.ts';

interface Bucket<T> {
  readonly members: Set<T>;
  sorted?: readonly T[] | undefined;
}

/** A resource's records with a reverse index, so that a lookup costs the same at any size. */
export class Indexer<T extends Named> {
  readonly #records = new Map<string, T>();
  readonly #index = new Map<string, Bucket<T>>();

  /** @param served False when the cluster has no such CRD. */
  constructor(
    private readonly resource: Resource<T>,
    readonly served = true,
  ) {}

  get size(): number {
    return this.#records.size;
  }

  get(ref: Named): T | undefined {
    return this.#records.get(keyOf(ref));
  }

  /** The records under one of the resource's index keys, ordered by name. */
  find(key: string): readonly T[] {
    const bucket = this.#index.get(key);
    if (!bucket) return [];
    return (bucket.sorted ??= byName(bucket.members));
  }

  all(): T[] {
    return byName(this.#records.values());
  }

  /** Every index key under which there is a record. */
  keys(): string[] {
    return [...this.#index.keys()];
  }

  put(record: T): void {
    const stored = this.get(record);
    // Most events are heartbeats that change nothing that is kept.
    if (stored && isDeepStrictEqual(stored, record)) return;
    if (stored) this.delete(stored);
    this.#records.set(keyOf(record), record);
    for (const key of this.resource.indexKeys?.(record) ?? []) {
      const bucket = this.#index.get(key) ?? { members: new Set<T>() };
      bucket.members.add(record);
      bucket.sorted = undefined;
      this.#index.set(key, bucket);
    }
  }

  delete(ref: Named): void {
    const record = this.get(ref);
    if (!record) return;
    this.#records.delete(keyOf(record));
    for (const key of this.resource.indexKeys?.(record) ?? []) {
      const bucket = this.#index.get(key);
      if (!bucket) continue;
      bucket.members.delete(record);
      bucket.sorted = undefined;
      if (bucket.members.size === 0) this.#index.delete(key);
    }
  }
}

function byName<T extends Named>(records: Iterable<T>): T[] {
  return [...records].sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}
