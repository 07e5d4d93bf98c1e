import * as v from 'valibot';
import { pluralOf } from '../../text/phrases.ts';
import type { ApiResource } from '../api-resource.ts';
import { CannotTell } from '../cannot-tell.ts';
import { readObject, type KubeObject, type Named } from '../object.ts';
import { list, read, text } from '../shape.ts';
import { describeFailure, hasStatus, type ApiClient } from './api-client.ts';
import { pagesOf, type PageOptions } from './pages.ts';
import { groupPath, isPathSafe, pathOf, type Selection } from './paths.ts';

export interface Position {
  readonly version: string;
  resourceVersion: string;
}

export interface Listing<T> {
  readonly records: readonly T[];
  /** Where a watch takes over. Absent when the cluster does not serve the kind. */
  readonly from?: Position;
}

const groupVersions = v.object({ versions: list(v.object({ version: text })) });
const versionResources = v.object({ resources: list(v.object({ name: text })) });

/** A list, consistent by default, in whichever version the cluster serves. */
export async function listObjects<T>(
  api: ApiClient,
  selection: Selection,
  transform: (object: KubeObject) => T,
  options: PageOptions = {},
): Promise<Listing<T>> {
  let forbidden: unknown;
  // The versions are tried before discovery is asked, because discovery lags a new CRD.
  for (const version of selection.versions) {
    try {
      const records: T[] = [];
      const from = { version, resourceVersion: '' };
      for await (const { metadata, items } of pagesOf(api, selection, version, options)) {
        for (const item of items) records.push(transform(readObject(item)));
        from.resourceVersion = metadata.resourceVersion;
      }
      return { records, from };
    } catch (error) {
      if (!hasStatus(error, 403, 404)) throw error;
      if (error.status === 403) forbidden = error;
    }
  }
  if (!(await isServed(api, selection, options.signal))) return { records: [] };
  if (forbidden instanceof Error) throw forbidden;
  throw new CannotTell('they are served in no version that this poolguard can read');
}

/** Authorization comes first, so a kind that is not installed may answer 403 as well as 404. */
async function isServed(
  api: ApiClient,
  { group, plural }: ApiResource,
  signal?: AbortSignal,
): Promise<boolean> {
  if (!group) return true;
  const versions = (await api.json(`/apis/${group}`, { signal }).catch(ifNotFound)) ?? {};
  for (const { version } of read(groupVersions, versions, 'discovery').versions) {
    const found = await api.json(groupPath(group, version), { signal }).catch(ifNotFound);
    const { resources } = read(versionResources, found ?? {}, 'discovery');
    if (resources.some(({ name }) => name === plural)) return true;
  }
  return false;
}

export async function getObject(
  api: ApiClient,
  resource: ApiResource,
  ref: Named,
  signal?: AbortSignal,
): Promise<KubeObject | undefined> {
  // The name may come from an annotation, and must not lead to another path.
  if (!isPathSafe(ref.name)) return undefined;
  const found = await api.json(pathOf(resource, ref), { signal }).catch(ifNotFound);
  return found === undefined ? undefined : readObject(found);
}

export function ifNotFound(error: unknown): undefined {
  if (hasStatus(error, 404)) return undefined;
  throw error;
}

export function unreadable({ kind }: ApiResource, error: unknown): CannotTell {
  return new CannotTell(`${pluralOf(kind)} cannot be read: ${describeFailure(error)}`, {
    cause: error,
  });
}
