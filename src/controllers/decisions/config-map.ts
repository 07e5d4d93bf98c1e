import { configMaps } from '../../kinds/config-maps.ts';
import type { ApiClient } from '../../kube/client/api-client.ts';
import { pathOf } from '../../kube/client/paths.ts';
import { getObject } from '../../kube/client/reader.ts';
import { read, stringMap } from '../../kube/shape.ts';
import { CONFIG_MAP, decodeHistory, encodeHistory, type History } from './history.ts';

interface StoredHistory {
  readonly resourceVersion: string;
  /** Undefined if the ConfigMap is damaged. */
  readonly history: History | undefined;
}

export async function readHistory(
  api: ApiClient,
  namespace: string,
): Promise<StoredHistory | undefined> {
  const found = await getObject(api, configMaps, { namespace, name: CONFIG_MAP });
  if (found === undefined) return undefined;
  const { metadata, data } = found;
  const history = decodeHistory(read(stringMap, data, 'the ConfigMap'));
  return { resourceVersion: metadata.resourceVersion, history };
}

/** Fails with a 409 if another replica has written since `replaced` was read. */
export async function writeHistory(
  api: ApiClient,
  namespace: string,
  history: History,
  replaced: StoredHistory | undefined,
): Promise<void> {
  const metadata = { name: CONFIG_MAP, resourceVersion: replaced?.resourceVersion };
  await api.json(pathOf(configMaps, { namespace, name: replaced && CONFIG_MAP }), {
    method: replaced ? 'PATCH' : 'POST',
    body: { metadata, data: encodeHistory(history) },
  });
}
