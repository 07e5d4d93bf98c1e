import { webhookEntries, type ResourceRule, type WebhookEntry } from '../scripts/declarations.ts';
import { ifNotFound } from '../src/kube/client/reader.ts';
import { RULES } from '../src/rules/index.ts';
import type { ControlPlane } from './control-plane.ts';
import { LOOPBACK, waitFor } from './processes.ts';
import { create, ensureNamespace, find, locate, type ApiObject } from './store.ts';

/** Lets the API server reach a local process through an ordinary Service reference. */
export const LOOPBACK_SERVICE: ApiObject = {
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name: 'poolguard', namespace: 'poolguard' },
  spec: { type: 'ExternalName', externalName: LOOPBACK },
};

export const VALIDATING: ApiObject = {
  apiVersion: 'admissionregistration.k8s.io/v1',
  kind: 'ValidatingWebhookConfiguration',
  metadata: { name: 'poolguard' },
};

const PROBE: ResourceRule = {
  apiGroups: [''],
  apiVersions: ['v1'],
  resources: ['podtemplates'],
  operations: ['CREATE'],
};

/** One entry of a webhook configuration, with no match conditions. */
export function entry(
  plane: ControlPlane,
  name: string,
  port: number,
  rules: readonly ResourceRule[],
): object {
  return {
    name,
    clientConfig: {
      service: { name: 'poolguard', namespace: 'poolguard', port, path: '/validate' },
      caBundle: Buffer.from(plane.authority.cert).toString('base64'),
    },
    rules,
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
  await ensureService(plane);
  await unregisterWebhook(plane);
  await create(plane.api, {
    ...VALIDATING,
    webhooks: [...withoutFilters(webhookEntries(RULES)), { name: 'probe', rules: [PROBE] }].map(
      ({ name, rules }) => entry(plane, `${name}.poolguard.dev`, port, rules),
    ),
  });
  await waitFor('the webhook is called', () => isCalled(plane));
}

/** With no match conditions to tell them apart, the first entry takes the requests that two share. */
function withoutFilters([deletes, ...others]: WebhookEntry[]): WebhookEntry[] {
  const isGuarded = ({ resources }: ResourceRule): boolean =>
    deletes?.rules.some((rule) => rule.resources[0] === resources[0]) ?? false;
  const writesOf = (rule: ResourceRule): ResourceRule => ({
    ...rule,
    operations: rule.operations.filter((operation) => operation !== 'DELETE' || !isGuarded(rule)),
  });
  return [
    ...(deletes ? [deletes] : []),
    ...others.map((each) => ({ ...each, rules: each.rules.map(writesOf) })),
  ];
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
