import { CannotTell } from '../kube/cannot-tell.ts';
import { kindOf, type Kind } from '../kube/kinds.ts';
import { keyOf, type KubeObject, type Named } from '../kube/object.ts';
import { belongsTo, type Resource } from '../kube/resource.ts';
import { Indexer } from '../kube/indexer.ts';
import type { View } from './view.ts';

/** Another view, as it would be after some writes. */
export class Overlay implements View {
  readonly #writes = new Map<string, { object: KubeObject; deleted: boolean }>();

  /** @param onPartial Hears why a table held only what was written. */
  constructor(
    private readonly base: View,
    private readonly onPartial: (cause: string) => void,
  ) {}

  write(object: KubeObject, deleted = false): void {
    this.#writes.set(`${object.kind} ${keyOf(object.metadata)}`, { object, deleted });
  }

  /** Where the base knows nothing of a resource, what was written stands for it. */
  async cached<T extends Named>(resource: Resource<T>): Promise<Indexer<T>> {
    try {
      return this.#apply(resource, await this.base.cached(resource));
    } catch (error) {
      const written = this.#apply(resource, new Indexer(resource));
      if (!(error instanceof CannotTell) || written.size === 0) throw error;
      this.onPartial(error.message);
      return written;
    }
  }

  async confirmed<T extends Named>(resource: Resource<T>): Promise<Indexer<T>> {
    return this.#apply(resource, await this.base.confirmed(resource));
  }

  async fetch(kind: Kind, ref: Named): Promise<KubeObject | undefined> {
    const write = this.#writes.get(`${kind.kind} ${keyOf(ref)}`);
    if (!write) return this.base.fetch(kind, ref);
    return write.deleted ? undefined : write.object;
  }

  #apply<T extends Named>(resource: Resource<T>, base: Indexer<T>): Indexer<T> {
    const writes = [...this.#writes.values()].filter(
      ({ object }) => kindOf(object) === resource.kind,
    );
    if (writes.length === 0) return base;
    const table = new Indexer(resource);
    for (const record of base.all()) table.put(record);
    for (const { object, deleted } of writes) {
      if (deleted || !belongsTo(resource, object)) table.delete(object.metadata);
      else table.put(resource.reduce(object));
    }
    return table;
  }
}
