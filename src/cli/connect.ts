import { ApiClient, describeFailure, hasStatus } from '../cluster/api-client.ts';
import { loadKubeConfig, type ClusterChoice } from '../cluster/kubeconfig.ts';

const PATIENCE_MS = 10_000;

/** A client for a cluster that is known to answer, so that no command mistakes silence for health. */
export async function connect(choice: ClusterChoice): Promise<ApiClient> {
  const api = new ApiClient(loadKubeConfig(choice));
  try {
    await api.json('/api', { signal: AbortSignal.timeout(PATIENCE_MS) });
  } catch (error) {
    const advice = hasStatus(error, 401, 403) ? '; log in again' : '';
    throw new Error(`cannot use the cluster at ${api.server}: ${describeFailure(error)}${advice}`, {
      cause: error,
    });
  }
  return api;
}
