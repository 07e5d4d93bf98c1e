import type { ApiResource } from '../kube/api-resource.ts';

/** No rule reads Secrets, so they are not among the kinds, from which cluster-wide rights follow. */
export const SECRETS: ApiResource = {
  kind: 'Secret',
  group: '',
  plural: 'secrets',
  versions: ['v1'],
};
