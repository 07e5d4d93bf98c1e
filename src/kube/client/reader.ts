import * as v from 'valibot';
import { CannotTell } from '../cannot-tell.ts';
import type { Kind } from '../kinds.ts';
import { readObject, type KubeObject, type Named } from '../object.ts';
import type { Resource } from '../resource.ts';
import { list, read, text } from '../shape.ts';
import { Indexer } from '../indexer.ts';
import { describeFailure, hasStatus, type ApiClient } from './api-client.ts';
import { pagesOf, type ListOptions } from './pages.ts';
import { groupPath, isPathSafe, pathOf } from './paths.ts';

export interface Position {
  readonly version: string;
  resourceVersion: string;
}

export interface Listing<T extends Named> {
  readonly table: Indexer<T>;
  /** Where a watch takes over. Absent when the cluster does not serve the kind. */
  readonly from?: Position;
}

const groupVersions = v.object({ versions: list(v.object({ version: text })) });
const versionResources = v.object({ resources: list(v.object({ name: text })) });

/** A list, consistent by default, in whichever version the cluster serves. */
export async function listResource<T extends Named>(
  api: ApiClient,
  resource: Resource<T>,
  options: ListOptions = {},
): Promise<Listing<T>> {
  const { kind } = resource;
  let refusal: unknown;
  // The versions are tried before discovery is asked, because discovery lags a new CRD.
  for (const version of kind.versions) {
    try {
      return await listVersion(api, resource, version, options);
    } catch (error) {
      if (!hasStatus(error, 403, 404)) throw error;
      if (error.status === 403) refusal = error;
    }
  }
  if (!(await isServed(api, kind, options.signal))) return { table: new Indexer(resource, false) };
  if (refusal instanceof Error) throw refusal;
  throw new CannotTell('they are served in no version that this poolguard can read');
}

async function listVersion<T extends Named>(
  api: ApiClient,
  resource: Resource<T>,
  version: string,
  options: ListOptions,
): Promise<Listing<T>> {
  const table = new Indexer(resource);
  const from = { version, resourceVersion: '' };
  for await (const { metadata, items } of pagesOf(api, resource, version, options)) {
    for (const item of items) table.put(resource.reduce(readObject(item)));
    from.resourceVersion = metadata.resourceVersion;
  }
  return { table, from };
}

/** Authorization comes first, so a kind that is not installed may answer 403 as well as 404. */
async function isServed(api: ApiClient, kind: Kind, signal?: AbortSignal): Promise<boolean> {
  if (!kind.group) return true;
  const group = (await api.json(`/apis/${kind.group}`, { signal }).catch(ifNotFound)) ?? {};
  for (const { version } of read(groupVersions, group, 'discovery').versions) {
    const found = await api.json(groupPath(kind.group, version), { signal }).catch(ifNotFound);
    const { resources } = read(versionResources, found ?? {}, 'discovery');
    if (resources.some(({ name }) => name === kind.plural)) return true;
  }
  return false;
}

export async function getObject(
  api: ApiClient,
  kind: Kind,
  ref: Named,
  signal?: AbortSignal,
): Promise<KubeObject | undefined> {
  // The name may come from an annotation, and must not lead to another path.
  if (!isPathSafe(ref.name)) return undefined;
  const found = await api.json(pathOf(kind, ref), { signal }).catch(ifNotFound);
  return found === undefined ? undefined : readObject(found);
}

export function ifNotFound(error: unknown): undefined {
  if (hasStatus(error, 404)) return undefined;
  throw error;
}

export function unreadable(kind: Kind, error: unknown): CannotTell {
  return new CannotTell(`${kind.kind}s cannot be read: ${describeFailure(error)}`, {
    cause: error,
  });
}
