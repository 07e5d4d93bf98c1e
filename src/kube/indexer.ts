import { isDeepStrictEqual } from 'node:util';
import { keyOf, type Named } from './object.ts';

/** The records of one kind. A record or a list stays the same object until it changes. */
export interface Store<T extends Named> {
  readonly size: number;
  /** False when the cluster has no such CRD. */
  readonly served: boolean;
  get(ref: Named): T | undefined;
  /** Ordered by name, as is `byIndex`. */
  list(): readonly T[];
  byIndex(key: string): readonly T[];
  /** Every index key under which there is a record. */
  indexKeys(): string[];
}

interface Bucket<T> {
  readonly members: Set<T>;
  sorted?: readonly T[] | undefined;
}

/** A store with a reverse index, so that a lookup costs the same at any size. */
export class Indexer<T extends Named> implements Store<T> {
  readonly #records = new Map<string, T>();
  readonly #index = new Map<string, Bucket<T>>();
  #sorted: readonly T[] | undefined;

  constructor(
    private readonly keysOf: (record: T) => readonly string[] = () => [],
    readonly served = true,
  ) {}

  get size(): number {
    return this.#records.size;
  }

  get(ref: Named): T | undefined {
    return this.#records.get(keyOf(ref));
  }

  list(): readonly T[] {
    return (this.#sorted ??= byName(this.#records.values()));
  }

  byIndex(key: string): readonly T[] {
    const bucket = this.#index.get(key);
    return bucket ? (bucket.sorted ??= byName(bucket.members)) : [];
  }

  indexKeys(): string[] {
    return [...this.#index.keys()];
  }

  put(record: T): void {
    const stored = this.get(record);
    // Most events are heartbeats that change nothing that is kept.
    if (stored && isDeepStrictEqual(stored, record)) return;
    if (stored) this.delete(stored);
    this.#records.set(keyOf(record), record);
    this.#sorted = undefined;
    for (const key of this.keysOf(record)) {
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
    this.#sorted = undefined;
    for (const key of this.keysOf(record)) {
      const bucket = this.#index.get(key);
      if (!bucket) continue;
      bucket.members.delete(record);
      bucket.sorted = undefined;
      if (bucket.members.size === 0) this.#index.delete(key);
    }
  }
}

export function byName<T extends Named>(records: Iterable<T>): T[] {
  return [...records].sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}
