import { setMaxListeners } from 'node:events';
import type { Logger } from 'pino';
import type { Kind } from '../../kube/kinds.ts';
import type { KubeObject, Named } from '../../kube/object.ts';
import type { Resource } from '../../kube/resource.ts';
import type { Indexer } from '../../kube/indexer.ts';
import type { View } from '../view.ts';
import type { ApiClient } from '../../kube/client/api-client.ts';
import { ApiView } from './api-view.ts';
import { Informer } from './informer.ts';
import { getObject, listResource } from '../../kube/client/reader.ts';
import { SharedRead } from './shared-read.ts';

/** When a review arrived and when its reads must end, as `performance.now()` times. */
export interface Budget {
  readonly arrived: number;
  readonly deadline: number;
}

/** The informers and confirming reads that all of a server's reviews share. */
export class LiveCluster {
  readonly informers: readonly Informer<Named>[];
  readonly #confirmations = new Map<Resource, SharedRead<Indexer<Named>>>();

  constructor(
    readonly api: ApiClient,
    resources: readonly Resource[],
    log: Logger,
  ) {
    this.informers = resources.map((resource) => new Informer(api, resource, log));
  }

  /** Each informer has synced or failed once. */
  get started(): boolean {
    return this.informers.every(({ state }) => state.health !== 'starting');
  }

  async run(stop: AbortSignal): Promise<void> {
    await Promise.all(this.informers.map((informer) => informer.run(stop)));
  }

  view(budget: Budget): View {
    return new ReviewView(this, budget);
  }

  /** A view for work that starts now. */
  viewFor(ms: number): View {
    const arrived = performance.now();
    return this.view({ arrived, deadline: arrived + ms });
  }

  cached<T extends Named>(resource: Resource<T>): Indexer<T> {
    const informer = this.informers.find((candidate) => candidate.resource === resource);
    if (!informer) throw new Error(`no informer watches ${resource.id}`);
    return informer.table as Indexer<T>;
  }

  confirmation<T extends Named>(resource: Resource<T>): SharedRead<Indexer<T>> {
    const shared =
      this.#confirmations.get(resource) ??
      new SharedRead<Indexer<Named>>(
        async (signal) => (await listResource(this.api, resource, { signal })).table,
      );
    this.#confirmations.set(resource, shared);
    return shared as SharedRead<Indexer<T>>;
  }
}

class ReviewView extends ApiView {
  #signal: AbortSignal | undefined;

  constructor(
    private readonly cluster: LiveCluster,
    private readonly budget: Budget,
  ) {
    super(cluster.api);
  }

  override cached<T extends Named>(resource: Resource<T>): Promise<Indexer<T>> {
    return new Promise((resolve) => resolve(this.cluster.cached(resource)));
  }

  protected override list<T extends Named>(resource: Resource<T>): Promise<Indexer<T>> {
    return this.cluster.confirmation(resource).since(this.budget.arrived, this.#deadline());
  }

  protected override get(kind: Kind, ref: Named): Promise<KubeObject | undefined> {
    return getObject(this.api, kind, ref, this.#deadline());
  }

  /** Made on first use, since most reviews are answered from the cache and need no timer. */
  #deadline(): AbortSignal {
    if (!this.#signal) {
      const left = Math.max(0, Math.floor(this.budget.deadline - performance.now()));
      this.#signal = AbortSignal.timeout(left);
      setMaxListeners(0, this.#signal);
    }
    return this.#signal;
  }
}
