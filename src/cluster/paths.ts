import type { Kind } from '../kube/kinds.ts';
import type { Named } from '../kube/object.ts';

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

/** Whether the API server could store an object under this name. */
export function isPathSafe(name: string): boolean {
  return name.length <= 253 && !/^\.{0,2}$|[/%]/.test(name);
}
