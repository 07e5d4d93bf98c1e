/** Where the API server keeps one kind of object. */
export interface ApiResource {
  readonly kind: string;
  readonly group: string;
  readonly plural: string;
  /** The versions that can be read, best first. */
  readonly versions: readonly string[];
}

export interface TypeMeta {
  readonly apiVersion: string;
  readonly kind: string;
}

export function apiVersionOf({ group, versions }: ApiResource): string {
  return [group, versions[0]].filter(Boolean).join('/');
}

export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

/** The group matters: Karpenter has a NodePool too. */
export function groupKind({ group, kind }: Pick<ApiResource, 'group' | 'kind'>): string {
  return `${kind}.${group}`;
}
