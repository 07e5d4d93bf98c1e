import { hasStatus, type ApiClient } from '../src/kube/client/api-client.ts';
import { pathOf } from '../src/kube/client/paths.ts';
import { ifNotFound } from '../src/kube/client/reader.ts';

export interface ApiObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly [field: string]: unknown;
  };
  readonly [field: string]: unknown;
}

export function locate({ apiVersion, kind, metadata }: ApiObject, collection = false): string {
  const [version = '', group = ''] = apiVersion.split('/').reverse();
  const plural = `${kind.toLowerCase().replace(/y$/, 'ie')}s`;
  const name = collection ? undefined : metadata.name;
  return pathOf({ group, plural, versions: [version] }, { namespace: metadata.namespace, name });
}

/** Creates an object, then gives it the status that its controller would have written. */
export async function create(api: ApiClient, manifest: ApiObject): Promise<ApiObject> {
  const created = await api.json(locate(manifest, true), { method: 'POST', body: manifest });
  if (!manifest.status || manifest.kind === 'Node') return created as ApiObject;
  const body = { status: manifest.status };
  return (await api.json(`${locate(manifest)}/status`, { method: 'PATCH', body })) as ApiObject;
}

export async function find(api: ApiClient, manifest: ApiObject): Promise<ApiObject | undefined> {
  return (await api.json(locate(manifest)).catch(ifNotFound)) as ApiObject | undefined;
}

export async function ensureNamespace(api: ApiClient, name: string): Promise<void> {
  await create(api, { apiVersion: 'v1', kind: 'Namespace', metadata: { name } }).catch(
    (error: unknown) => {
      if (!hasStatus(error, 409)) throw error;
    },
  );
}

/** Runs `work` for 0 to `total` - 1, a few at a time. */
export async function inParallel(
  total: number,
  work: (index: number) => Promise<unknown>,
  width = 8,
): Promise<void> {
  let next = 0;
  const worker = async (): Promise<void> => {
    while (next < total) await work(next++);
  };
  await Promise.all(Array.from({ length: width }, worker));
}
