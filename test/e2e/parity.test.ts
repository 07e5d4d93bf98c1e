import { beforeAll, expect, test } from 'vitest';
import { OPEN_CRDS } from '../../sandbox/crds.ts';
import { locate } from '../../sandbox/store.ts';
import { VALIDATING } from '../../sandbox/webhooks.ts';
import { check } from '../../src/cli/check.ts';
import { RULES } from '../../src/rules/index.ts';
import { oneLine } from '../../src/text/phrases.ts';
import { describeLive, useCluster } from '../support/cluster.ts';
import * as o from '../support/objects.ts';

const tables = RULES.filter((rule) => rule.review).map(async ({ id }) =>
  (await import(`../rules/cases/${id}.ts`)).cases.map((row) => ({ id, ...row })),
);
// `check` has no other user, no propagation policy, and here no missing rights.
const cases = (await Promise.all(tables))
  .flat()
  .filter((row) => !row.user && !row.cascade && !row.unreadable)
  // No delete of a KubeletConfig is sent to the webhook.
  .filter((row) => row.delete?.kind !== 'KubeletConfig');

describeLive('check --live and the webhook', () => {
  // Open schemas, so that every case can be stored as it is written.
  const cluster = useCluster({ definitions: () => OPEN_CRDS });
  let guard;
  beforeAll(async () => {
    guard = await cluster.guard();
    const configuration = await cluster.find(VALIDATING);
    for (const entry of configuration.webhooks) {
      entry.matchConditions = [{ name: 'spares-the-set-up', expression: 'request.dryRun' }];
    }
    await cluster.call('PUT', VALIDATING, configuration);
    await cluster.create(o.configMap('first', {}));
    const probe = o.kubeletConfig({ maxPods: -1 });
    await guard.until('the condition is in effect', () => cluster.create(probe));
    await cluster.remove(probe);
  });

  /** Stores a case's objects, with the uids that the API server gives in place of the case's own. */
  async function load(objects) {
    const uids = new Map();
    const isPool = ({ kind }) => kind === 'MachineConfigPool';
    for (const object of objects.toSorted((a, b) => isPool(b) - isPool(a))) {
      const ownerReferences = object.metadata.ownerReferences?.map((owner) => ({
        ...owner,
        uid: uids.get(owner.uid) ?? owner.uid,
      }));
      const created = await cluster.create(
        o.withMetadata(object, { uid: undefined, ownerReferences }),
      );
      uids.set(object.metadata.uid, created.metadata.uid);
    }
  }

  async function unload(object) {
    await cluster.remove(object);
    if (object.metadata.finalizers) await cluster.patch(object, { metadata: { finalizers: null } });
  }

  async function webhookSays(row, subject) {
    guard.output = '';
    const body =
      row.update &&
      o.withMetadata(subject, {
        resourceVersion: (await cluster.find(subject)).metadata.resourceVersion,
        deletionTimestamp: undefined,
      });
    const [method, path] = row.create
      ? ['POST', locate(subject, true)]
      : [row.update ? 'PUT' : 'DELETE', locate(subject)];
    await cluster.plane.api
      .json(`${path}?dryRun=All`, { method, body: body ?? row.create })
      .catch((error) => expect(error.message).toContain('admission webhook'));
    const { findings } = await guard.until('it has logged', () => guard.logged('decision')[0]);
    return findings
      .filter(({ cannotTell }) => !cannotTell)
      .map(
        ({ rule, outcome, message }) =>
          `${outcome === 'denied' ? 'error' : 'warning'} ${rule} ${message}`,
      )
      .sort();
  }

  test.each(cases)('$id: $name', async (row) => {
    const subject = row.create ?? row.delete ?? row.update[1];
    const old = row.delete ?? row.update?.[0];
    const stored = [...(row.cluster ?? []), ...(old ? [old] : [])];
    await load(stored);
    try {
      const filename = [cluster.plane.write('manifest.json', JSON.stringify(subject))];
      const { report } = await check({
        filename,
        live: true,
        kubeconfig: cluster.plane.kubeconfig,
        delete: row.delete && true,
      });
      // A log line holds the first twenty.
      const expected = report.findings
        .slice(0, 20)
        .map(
          ({ rule, severity, message }) =>
            `${severity} ${rule} ${oneLine(message).replace('allowed by poolguard.dev/allow: ', '')}`,
        )
        .sort();
      expect(expected.some((line) => line.startsWith(`error ${row.id} `))).toBe(
        row.verdict === 'denied',
      );
      // The webhook's cache follows the set-up by a few milliseconds.
      await expect.poll(() => webhookSays(row, subject), { interval: 20 }).toEqual(expected);
    } finally {
      for (const object of stored) await unload(object);
    }
  });
});
