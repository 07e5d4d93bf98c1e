import type { Kind } from '../kinds.ts';
import type { Named } from '../object.ts';
import type { Resource } from '../resource.ts';

export function groupPath(group: string, version: string): string {
  return group ? `/apis/${group}/${version}` : `/api/${version}`;
}

/** The path of one object, or without a name that of its collection. */
export function pathOf(
  { group, plural, versions }: Pick<Kind, 'group' | 'plural' | 'versions'>,
  { namespace, name }: Partial<Named> = {},
  version = versions[0] ?? 'v1',
): string {
  const scope = namespace ? `/namespaces/${encodeURIComponent(namespace)}` : '';
  const collection = `${groupPath(group, version)}${scope}/${plural}`;
  return name ? `${collection}/${encodeURIComponent(name)}` : collection;
}

export function collectionPath(
  resource: Resource,
  version: string,
  query: Record<string, string>,
): string {
  const parameters = Object.entries({ ...query, labelSelector: resource.withLabels?.join() ?? '' });
  const search = new URLSearchParams(parameters.filter(([, value]) => value));
  return `${pathOf(resource.kind, {}, version)}?${search.toString()}`;
}

/** The Accept header that asks for metadata alone, where that is all that is kept. */
export function acceptFor(
  resource: Resource,
  as: string,
  types = ['application/json'],
): string | undefined {
  return resource.metadataOnly && types.map((type) => `${type};as=${as};g=meta.k8s.io;v=v1`).join();
}

/** Whether the API server could store an object under this name. */
export function isPathSafe(name: string): boolean {
  return name.length <= 253 && !/^\.{0,2}$|[/%]/.test(name);
}
