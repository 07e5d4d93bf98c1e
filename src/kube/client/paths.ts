import type { ApiResource } from '../api-resource.ts';
import type { Named } from '../object.ts';
import type { StringMap } from '../shape.ts';

/** Which objects a list or a watch asks for, and how much of each. */
export interface Selection extends ApiResource {
  readonly metadataOnly?: true;
  /** Only objects that carry all of these labels, with any value. */
  readonly withLabels?: readonly string[];
  readonly namespace?: string | undefined;
  readonly fieldSelector?: StringMap | undefined;
}

export function groupPath(group: string, version: string): string {
  return group ? `/apis/${group}/${version}` : `/api/${version}`;
}

/** The path of one object, or without a name that of its collection. */
export function pathOf(
  { group, plural, versions }: Omit<ApiResource, 'kind'>,
  { namespace, name }: Partial<Named> = {},
  version = versions[0] ?? 'v1',
): string {
  const scope = namespace ? `/namespaces/${encodeURIComponent(namespace)}` : '';
  const collection = `${groupPath(group, version)}${scope}/${plural}`;
  return name ? `${collection}/${encodeURIComponent(name)}` : collection;
}

export function collectionPath(selection: Selection, version: string, query: StringMap): string {
  const { namespace, withLabels = [], fieldSelector = {} } = selection;
  const fields = Object.entries(fieldSelector).map(
    ([field, value]) => `${field}=${value.replace(/[\\,=]/g, '\\$&')}`,
  );
  const parameters = { ...query, labelSelector: withLabels.join(), fieldSelector: fields.join() };
  const search = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return `${pathOf(selection, { namespace }, version)}?${search.toString()}`;
}

/** The Accept header that asks for metadata alone, where that is all that is kept. */
export function acceptFor(
  { metadataOnly }: Selection,
  as: 'PartialObjectMetadata' | 'PartialObjectMetadataList',
): string | undefined {
  return metadataOnly && `application/json;as=${as};g=meta.k8s.io;v=v1`;
}

/** Whether the API server could store an object under this name. */
export function isPathSafe(name: string): boolean {
  return name.length <= 253 && !/^\.{0,2}$|[/%]/.test(name);
}
