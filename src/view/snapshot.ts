import { CannotTell } from '../kube/cannot-tell.ts';
import { kindOf, type Kind } from '../kube/kinds.ts';
import { keyOf, type KubeObject, type Named } from '../kube/object.ts';
import { belongsTo, type Resource } from '../kube/resource.ts';
import { Indexer } from '../kube/indexer.ts';
import type { View } from './view.ts';

/**
 * Says why a snapshot cannot answer for a kind, if it cannot: for `some` of its objects, for `all`
 * of them, or for the absence of a named one.
 */
export type Coverage = (kind: Kind, extent: 'some' | 'all' | Named) => string | undefined;

/** A view of objects that are all in memory. Of two with the same name, the later one counts. */
export class Snapshot implements View {
  readonly #objects = new Map<Kind, Map<string, KubeObject>>();
  readonly #tables = new Map<Resource, Indexer<Named>>();

  constructor(
    objects: Iterable<KubeObject>,
    private readonly gapIn: Coverage = () => undefined,
  ) {
    for (const object of objects) {
      const kind = kindOf(object);
      if (!kind) continue;
      const ofKind = this.#objects.get(kind) ?? new Map<string, KubeObject>();
      this.#objects.set(kind, ofKind.set(keyOf(object.metadata), object));
    }
  }

  cached<T extends Named>(resource: Resource<T>): Promise<Indexer<T>> {
    return Promise.resolve().then(() => {
      this.#requireCoverage(resource.kind, 'some');
      const table = (this.#tables.get(resource) as Indexer<T> | undefined) ?? this.#build(resource);
      this.#tables.set(resource, table);
      return table;
    });
  }

  async confirmed<T extends Named>(resource: Resource<T>): Promise<Indexer<T>> {
    this.#requireCoverage(resource.kind, 'all');
    return this.cached(resource);
  }

  fetch(kind: Kind, ref: Named): Promise<KubeObject | undefined> {
    return Promise.resolve().then(() => {
      const object = this.#objects.get(kind)?.get(keyOf(ref));
      if (!object) this.#requireCoverage(kind, ref);
      return object;
    });
  }

  #requireCoverage(...question: Parameters<Coverage>): void {
    const gap = this.gapIn(...question);
    if (gap) throw new CannotTell(gap);
  }

  #build<T extends Named>(resource: Resource<T>): Indexer<T> {
    const table = new Indexer(resource);
    for (const object of this.#objects.get(resource.kind)?.values() ?? []) {
      if (belongsTo(resource, object)) table.put(resource.reduce(object));
    }
    return table;
  }
}
