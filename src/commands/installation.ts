import * as v from 'valibot';
import { Archive } from '../controllers/archive/archive.ts';
import { archivedConfigs } from '../controllers/archive/copies.ts';
import type { ApiClient } from '../kube/client/api-client.ts';
import { list, read, text } from '../kube/shape.ts';

const BINDING = '/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/poolguard';
const bindingShape = v.object({ subjects: list(v.object({ namespace: text })) });

/**
 * Where poolguard is installed. Its ClusterRoleBinding says so, outlives the off switch, and cannot
 * be written by a tenant, who could plant an archive in a namespace of their own.
 */
export async function findNamespace(api: ApiClient): Promise<string> {
  const binding = await api.json(BINDING).catch(() => ({}));
  return (
    read(bindingShape, binding, 'the ClusterRoleBinding').subjects[0]?.namespace || 'poolguard'
  );
}

/** For advice alone, so it is undefined, and no failure, if the archive cannot be read. */
export async function findArchivedConfigs(api: ApiClient): Promise<string[] | undefined> {
  return new Archive(api, await findNamespace(api)).list().then(archivedConfigs, () => undefined);
}
