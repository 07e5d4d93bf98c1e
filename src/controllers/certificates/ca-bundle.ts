import * as v from 'valibot';
import type { ApiClient } from '../../kube/client/api-client.ts';
import { ifNotFound } from '../../kube/client/reader.ts';
import { list, read, section, text } from '../../kube/shape.ts';

export type ConfigurationKind = 'validating' | 'mutating';

const configuration = v.object({
  webhooks: list(v.object({ name: text, clientConfig: section({ caBundle: text }) })),
});

/** Puts the bundle in every entry. A configuration that was deleted is the off switch: it stays so. */
export async function injectBundle(
  api: ApiClient,
  kind: ConfigurationKind,
  bundle: string,
): Promise<'unchanged' | 'written'> {
  const path = `/apis/admissionregistration.k8s.io/v1/${kind}webhookconfigurations/poolguard`;
  const found = await api.json(path).catch(ifNotFound);
  const value = Buffer.from(bundle).toString('base64');
  // A JSON Patch, since server-side apply would own the entries and stop Helm from removing one.
  const body = read(configuration, found ?? {}, 'the webhook configuration').webhooks.flatMap(
    ({ name, clientConfig }, index) =>
      clientConfig.caBundle === value
        ? []
        : [
            { op: 'test', path: `/webhooks/${index}/name`, value: name },
            { op: 'add', path: `/webhooks/${index}/clientConfig/caBundle`, value },
          ],
  );
  if (body.length === 0) return 'unchanged';
  await api.json(`${path}?fieldManager=poolguard`, { method: 'PATCH', body }).catch(ifNotFound);
  return 'written';
}
