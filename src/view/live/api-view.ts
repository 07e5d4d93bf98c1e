import type { Kind } from '../../kube/kinds.ts';
import { keyOf, type KubeObject, type Named } from '../../kube/object.ts';
import type { Resource } from '../../kube/resource.ts';
import type { Indexer } from '../../kube/indexer.ts';
import type { View } from '../view.ts';
import type { ApiClient } from '../../kube/client/api-client.ts';
import { getObject, listResource, unreadable } from '../../kube/client/reader.ts';

/** Reads each thing from the API server when it is first asked for, and then remembers it. */
export class ApiView implements View {
  readonly #reads = new Map<unknown, Promise<unknown>>();

  constructor(protected readonly api: ApiClient) {}

  cached<T extends Named>(resource: Resource<T>): Promise<Indexer<T>> {
    return this.confirmed(resource);
  }

  confirmed<T extends Named>(resource: Resource<T>): Promise<Indexer<T>> {
    return this.#once(resource, resource.kind, () => this.list(resource));
  }

  fetch(kind: Kind, ref: Named): Promise<KubeObject | undefined> {
    return this.#once(`${kind.kind} ${keyOf(ref)}`, kind, () => this.get(kind, ref));
  }

  protected async list<T extends Named>(resource: Resource<T>): Promise<Indexer<T>> {
    return (await listResource(this.api, resource)).table;
  }

  protected get(kind: Kind, ref: Named): Promise<KubeObject | undefined> {
    return getObject(this.api, kind, ref);
  }

  #once<T>(key: unknown, kind: Kind, read: () => Promise<T>): Promise<T> {
    const result =
      (this.#reads.get(key) as Promise<T> | undefined) ??
      read().catch((error: unknown) => Promise.reject(unreadable(kind, error)));
    this.#reads.set(key, result);
    return result;
  }
}
