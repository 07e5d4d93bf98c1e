import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import tls from 'node:tls';
import { beforeAll, expect, test } from 'vitest';
import { VALIDATING } from '../../sandbox/webhooks.ts';
import {
  issueAuthority,
  issueServing,
  serviceNames,
  validFor,
} from '../../src/controllers/certificates/issue.ts';
import { decodeKeyring, encodeKeyring } from '../../src/controllers/certificates/keyring-secret.ts';
import { describeLiveWith, poolguard, useCluster } from '../support/cluster.ts';
import { render, useInstall } from '../support/install.ts';
import * as o from '../support/objects.ts';

describeLiveWith('helm')('certificates and restarts', () => {
  const cluster = useCluster();
  const install = useInstall(cluster);
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'poolguard-ca', namespace: 'poolguard' },
  };
  const held = o.rendered('rendered-worker-held');
  const hosts = serviceNames('poolguard');
  const keyring = async () => decodeKeyring((await cluster.find(secret)).data);
  const seconds = (from, until) => ({
    from: new Date(Date.now() + from * 1000),
    until: new Date(Date.now() + until * 1000),
  });

  /** The certificate that a replica serves, which `ca` must vouch for. */
  async function served({ port }, ca) {
    const socket = tls.connect({ host: '127.0.0.1', port, servername: hosts[0], ca });
    await once(socket, 'secureConnect');
    const { fingerprint } = socket.getPeerCertificate();
    socket.destroy();
    return fingerprint;
  }
  const fingerprintOf = ({ cert }) => new X509Certificate(cert).fingerprint;

  /** The API server keeps its connections, so this stands in for one that has to shake hands now. */
  async function expectTrusted(replica) {
    const [{ clientConfig }] = (await cluster.find(VALIDATING)).webhooks;
    await served(replica, Buffer.from(clientConfig.caBundle, 'base64'));
  }

  /** Runs `work` while deletes flow. The entry fails closed, so a lost review would be a 500. */
  async function underLoad(work, steadyReplicas = []) {
    await expect.poll(() => cluster.probeDelete(held)).toMatchObject({ status: 403 });
    const answers = [];
    let done = false;
    const clients = [0, 1, 2].map(async (index) => {
      while (!done) {
        answers.push(await cluster.probeDelete(held));
        if (steadyReplicas[index]) {
          await expectTrusted(steadyReplicas[index]).catch(({ code }) => answers.push({ code }));
        }
        await new Promise((resolve) => setTimeout(resolve, 10));
      }
    });
    await work().finally(() => (done = true));
    await Promise.all(clients);
    expect(answers.length).toBeGreaterThan(20);
    expect(answers.filter(({ status }) => status !== 403)).toEqual([]);
  }

  beforeAll(async () => {
    await cluster.createAll(held, o.settledNode('a', held.metadata.name));
    // With the archive's rights, a replica would create a deleted Secret again.
    await install.apply(await render({ archive: { enabled: false } }));
  });

  test('a leaf renewal and a CA rotation fail no request', async () => {
    // Both are close to the two thirds of their lives at which renewal is due.
    const authority = await issueAuthority(seconds(-275, 175));
    const serving = await issueServing(authority, hosts, seconds(-300, 171));
    await cluster.patch(secret, { data: encodeKeyring({ authority, serving }) });
    const replicas = await Promise.all([1, 2].map(() => install.replica('--drain-seconds=6')));

    await underLoad(async () => {
      await expect.poll(async () => (await keyring()).serving.cert).not.toBe(serving.cert);
      await expect.poll(async () => (await keyring()).previous).toBe(authority.cert);
      const { serving: renewed } = await keyring();
      for (const replica of replicas) {
        await expect
          .poll(async () => served(replica, (await keyring()).authority.cert))
          .toBe(fingerprintOf(renewed));
      }
    }, replicas);

    // Fresh handshakes with the new pair, against the bundle that holds both authorities.
    install.endpoints.dropConnections();
    await expect.poll(() => cluster.probeDelete(held)).toMatchObject({ status: 403 });
  });

  test('a rolling restart fails no request', async () => {
    await underLoad(async () => {
      for (const old of [...install.endpoints.replicas]) {
        await install.replica('--drain-seconds=6');
        // The API server keeps spare connections, on which it may never send anything.
        const spare = tls.connect({
          host: '127.0.0.1',
          port: old.port,
          servername: hosts[0],
          ca: (await keyring()).authority.cert,
        });
        let farewell = '';
        await once(
          spare.on('data', (text) => (farewell += text)).on('error', () => undefined),
          'secureConnect',
        );
        const exited = old.stop('SIGTERM');
        install.endpoints.replicas = install.endpoints.replicas.filter(
          (replica) => replica !== old,
        );
        await old.until('it drains', () => old.logged('draining')[0]);
        expect((await old.get('/readyz')).status).toBe(503);
        expect(await exited).toBe(0);
        expect(farewell).toBe('');
      }
    });
  });

  test('junk in the Secret is logged and removed, and never reaches the bundle', async () => {
    const { replicas } = install.endpoints;
    await cluster.patch(secret, { data: { 'previous-ca.crt': btoa('junk') } });
    await expect.poll(async () => (await keyring()).previous).toBeUndefined();
    await expect
      .poll(() => replicas.flatMap((each) => each.logged('unparsable certificate discarded'))[0])
      .toMatchObject({ level: 'error', keys: ['previous-ca.crt'] });
    await expectTrusted(replicas[0]);
  });

  test('an emptied Secret is filled again, and the old CA stays trusted meanwhile', async () => {
    const before = await keyring();
    await cluster.patch(secret, { data: null });
    await expect.poll(async () => (await keyring()).previous).toBe(before.authority.cert);
    await expect.poll(() => cluster.probeDelete(held)).toMatchObject({ status: 403 });
  });

  test('with the Secret deleted, the bundle is still kept, and the log says what to do', async () => {
    const [replica] = install.endpoints.replicas;
    await cluster.remove(secret);
    await expect
      .poll(() => replica.logged('certificate not loaded').at(-1)?.cause)
      .toContain('apply the manifests again');
    await cluster.patch(VALIDATING, [{ op: 'remove', path: '/webhooks/0/clientConfig/caBundle' }]);
    await expect
      .poll(async () => (await cluster.find(VALIDATING)).webhooks[0].clientConfig.caBundle)
      .toBeDefined();
    await install.stopAll();
  });

  test('an API server that does not trust the certificate shows in a metric', async () => {
    const replica = await install.replica('--cert-dir', cluster.plane.certDir);
    expect(await cluster.probeDelete(held)).toMatchObject({ status: 500 });
    await expect
      .poll(() => replica.metric('poolguard_tls_handshake_failures_total'))
      .toBeGreaterThan(0);
    await install.stopAll();
  });

  test('a mounted pair is reloaded, and a bad one leaves the old one serving', async () => {
    const { plane } = cluster;
    const ca = plane.authority.cert;
    const mount = ({ cert, key }) => [
      plane.write('mounted/tls.crt', cert),
      plane.write('mounted/tls.key', key),
    ];
    mkdirSync(plane.path('mounted'));
    const missing = await poolguard([
      'serve',
      '--host=127.0.0.1',
      '--cert-dir',
      plane.path('mounted'),
      '--kubeconfig',
      plane.kubeconfig,
    ]);
    expect(missing).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^poolguard: --cert-dir: .*tls.crt'\n$/),
    });

    mount(plane.serving);
    await install.apply(
      await render({ tls: { source: 'secret', caBundle: ca } }).then((objects) =>
        objects.filter(({ kind }) => kind !== VALIDATING.kind),
      ),
    );
    const replica = await install.replica('--cert-dir', plane.path('mounted'));
    const next = await issueServing(plane.authority, hosts, validFor(1));

    mount({ cert: next.cert, key: plane.serving.key });
    await expect
      .poll(() => replica.logged('certificate not loaded')[0]?.cause)
      .toContain('does not belong');
    expect(await served(replica, ca)).toBe(fingerprintOf(plane.serving));
    expect((await replica.get('/readyz')).status).toBe(200);

    mount(next);
    await expect.poll(() => served(replica, ca)).toBe(fingerprintOf(next));
    expect(await replica.metric('poolguard_certificate_expiry')).toBe(
      Date.parse(new X509Certificate(next.cert).validTo) / 1000,
    );
  });
});
