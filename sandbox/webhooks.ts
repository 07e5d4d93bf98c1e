import { ifNotFound } from '../src/kube/client/reader.ts';
import { Kinds, type Kind } from '../src/kube/kinds.ts';
import type { ControlPlane } from './control-plane.ts';
import { LOOPBACK, waitFor } from './processes.ts';
import { create, ensureNamespace, find, locate, type Manifest } from './store.ts';

/** Lets the API server reach a local process through an ordinary Service reference. */
export const LOOPBACK_SERVICE: Manifest = {
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name: 'poolguard', namespace: 'poolguard' },
  spec: { type: 'ExternalName', externalName: LOOPBACK },
};

export const VALIDATING: Manifest = {
  apiVersion: 'admissionregistration.k8s.io/v1',
  kind: 'ValidatingWebhookConfiguration',
  metadata: { name: 'poolguard' },
};

/** One entry of a webhook configuration, with no match conditions. */
export function entry(
  plane: ControlPlane,
  name: string,
  port: number,
  kinds: Kind[],
  operations: string[],
): object {
  return {
    name,
    clientConfig: {
      service: { name: 'poolguard', namespace: 'poolguard', port, path: '/validate' },
      caBundle: Buffer.from(plane.authority.cert).toString('base64'),
    },
    rules: kinds.map(({ group, plural }) => ({
      apiGroups: [group],
      apiVersions: ['*'],
      resources: [plural],
      operations,
    })),
    admissionReviewVersions: ['v1'],
    sideEffects: 'NoneOnDryRun',
    failurePolicy: 'Fail',
    timeoutSeconds: 5,
  };
}

export async function ensureService(plane: ControlPlane): Promise<void> {
  await ensureNamespace(plane.api, 'poolguard');
  if (!(await find(plane.api, LOOPBACK_SERVICE))) await create(plane.api, LOOPBACK_SERVICE);
}

/**
 * Sends every write of every guarded kind to the given port, which is far more than the chart
 * does: the server has to be right without the chart's filters. Resolves once that is in effect.
 */
export async function registerWebhook(plane: ControlPlane, port: number): Promise<void> {
  const { MachineConfig, MachineConfigPool, KubeletConfig, NodePool, ConfigMap, Node } = Kinds;
  const writes = ['CREATE', 'UPDATE'];
  await ensureService(plane);
  await unregisterWebhook(plane);
  await create(plane.api, {
    ...VALIDATING,
    webhooks: [
      entry(plane, 'deletes.poolguard.dev', port, [MachineConfig, MachineConfigPool], ['DELETE']),
      entry(plane, 'configs.poolguard.dev', port, [MachineConfig, KubeletConfig, NodePool], writes),
      entry(plane, 'configmaps.poolguard.dev', port, [ConfigMap], [...writes, 'DELETE']),
      entry(plane, 'nodes.poolguard.dev', port, [Node], ['UPDATE']),
      entry(
        plane,
        'probe.poolguard.dev',
        port,
        [{ ...ConfigMap, plural: 'podtemplates' }],
        ['CREATE'],
      ),
    ],
  });
  await waitFor('the webhook is called', () => isCalled(plane));
}

export async function unregisterWebhook(plane: ControlPlane): Promise<void> {
  await plane.api.json(locate(VALIDATING), { method: 'DELETE' }).catch(ifNotFound);
  await waitFor('the webhook is no longer called', async () => !(await isCalled(plane)));
}

/** poolguard warns about a kind that it has no rule for, which shows that the call was made. */
async function isCalled({ api }: ControlPlane): Promise<boolean> {
  const template = { spec: { containers: [{ name: 'probe', image: 'probe' }] } };
  const response = await api.stream('/api/v1/namespaces/poolguard/podtemplates?dryRun=All', {
    method: 'POST',
    body: { metadata: { name: 'probe' }, template },
  });
  return response.resume().headers.warning?.includes('poolguard') ?? false;
}
