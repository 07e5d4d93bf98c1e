import { hasStatus, type ApiClient } from '../../kube/client/api-client.ts';
import { pathOf, type Selection } from '../../kube/client/paths.ts';
import { ifNotFound, listObjects } from '../../kube/client/reader.ts';
import { readObject, type KubeObject } from '../../kube/object.ts';
import { SECRETS } from '../secrets.ts';
import { copiesIn, type Copy } from './copies.ts';
import { ARCHIVE_LABEL, DamagedCopy, decodeCopy, Key, type Encoded } from './format.ts';

/**
 * The archive's Secrets in one namespace. Replicas need no leader: a create that another has made
 * is done, and a change or a delete applies only to the version that was listed.
 */
export class Archive {
  constructor(
    private readonly api: ApiClient,
    readonly namespace: string,
  ) {}

  async list(): Promise<Copy[]> {
    const { api, namespace } = this;
    const selection: Selection = {
      ...SECRETS,
      namespace,
      metadataOnly: true,
      withLabels: [ARCHIVE_LABEL],
    };
    return copiesIn((await listObjects(api, selection, ({ metadata }) => metadata)).records);
  }

  /** Rejects with DamagedCopy sooner than give anything but what was archived. */
  async read(copy: Copy): Promise<KubeObject> {
    if (!copy.complete) throw new DamagedCopy('some of its Secrets are missing');
    const secrets = copy.secrets.map(({ name }) => this.api.json(this.#path(name)));
    return decodeCopy(
      (await Promise.all(secrets)).map((secret) => readObject(secret)),
      copy,
    );
  }

  async write({ secrets }: Encoded): Promise<void> {
    for (const body of secrets) {
      await this.api.json(this.#path(), { method: 'POST', body }).catch((error: unknown) => {
        if (!hasStatus(error, 409)) throw error;
      });
    }
  }

  async setUnreferencedSince({ secrets: [first] }: Copy, time: Date | undefined): Promise<void> {
    if (!first) return;
    const annotations = { [Key.unreferencedSince]: time?.toISOString() ?? null };
    const body = { metadata: { resourceVersion: first.resourceVersion, annotations } };
    await this.api
      .json(this.#path(first.name), { method: 'PATCH', body })
      .catch((error: unknown) => {
        if (!hasStatus(error, 404, 409)) throw error;
      });
  }

  /** The first Secret goes first, so a copy that has just been referenced again stays whole. */
  async remove({ secrets }: Copy): Promise<void> {
    for (const { name, uid, resourceVersion } of secrets) {
      const body = { preconditions: { uid, resourceVersion } };
      await this.api.json(this.#path(name), { method: 'DELETE', body }).catch(ifNotFound);
    }
  }

  #path(name?: string): string {
    return pathOf(SECRETS, { namespace: this.namespace, name });
  }
}
