import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { reservePort } from '../../sandbox/ports.ts';
import { machineConfigs } from '../../src/kinds/machine-configs.ts';
import {
  describeLive,
  expectOk,
  expectOneLineFailure,
  poolguard,
  report,
  useCluster,
} from '../support/cluster.ts';
import { FaultProxy } from '../support/fault-proxy.ts';
import * as o from '../support/objects.ts';
import { toYaml } from '../support/scratch.ts';

describeLive('the command line on a cluster', () => {
  const cluster = useCluster();
  const NAME = 'rendered-worker-held';
  const cli = (args, input, KUBECONFIG = cluster.plane.kubeconfig) =>
    poolguard(args, { input, env: { KUBECONFIG } });
  const audit = (KUBECONFIG = cluster.plane.kubeconfig) =>
    report(['audit'], { env: { KUBECONFIG } });
  let guard, pool, original;

  beforeAll(async () => {
    pool = await cluster.create(o.pool('worker', { spec: NAME, status: NAME }));
    original = await cluster.create(o.rendered(NAME, pool, o.withFiles(o.file('/etc/a'))));
    await cluster.createAll(
      o.settledNode('worker-0', NAME),
      o.rendered('rendered-worker-unused', pool),
    );
    guard = await cluster.guard();
  });

  test('a held config is deleted by override, found by audit and restored', async () => {
    expect(await audit()).toMatchObject({ status: 0, summary: [], notChecked: [] });
    const overridden = await cluster.patch(original, {
      metadata: { annotations: { 'poolguard.dev/allow': 'rendered-config-in-use' } },
    });
    await cluster.remove(original);
    expect(await audit()).toMatchObject({
      status: 1,
      summary: [`error rendered-config-missing ${NAME}`],
    });
    const gauge = () =>
      guard.metric('poolguard_audit_findings', 'rendered-config-missing', '"error"');
    await expect.poll(gauge).toBe(1);

    // As the daemon keeps it: no kind, and metadata that has gone stale.
    const metadata = {
      ...overridden.metadata,
      annotations: {
        ...overridden.metadata.annotations,
        'kubectl.kubernetes.io/last-applied-configuration': '{}',
      },
      labels: { [`${o.MCO}/role`]: 'worker' },
      ownerReferences: [{ ...original.metadata.ownerReferences[0], uid: 'an-earlier-pool' }],
      finalizers: ['poolguard.dev/in-use'],
      deletionTimestamp: '2026-01-01T00:00:00Z',
    };
    const copy = JSON.stringify({ metadata, spec: original.spec });
    const plan = expectOk(
      await cli(
        ['restore', '-f', '-'],
        `Starting pod/worker-0-debug ...\n${copy}\nRemoving debug pod ...\n`,
      ),
    );
    expect(plan.stdout).toMatch(
      /^Would create[^]*Node worker-0[^]*version mismatch[^]*add --confirm/,
    );
    expect(plan.stdout).not.toContain('hunter2');
    expect(await cluster.find(original)).toBeUndefined();

    expectOk(await cli(['restore', '-f', '-', '--confirm'], copy));
    const restored = await cluster.find(original);
    expect(restored.spec).toEqual(original.spec);
    for (const field of [
      'annotations',
      'ownerReferences',
      'labels',
      'finalizers',
      'deletionTimestamp',
    ]) {
      expect(restored.metadata[field], field).toEqual(original.metadata[field]);
    }
    expect(await audit()).toMatchObject({ status: 0, summary: [] });
    await expect.poll(gauge).toBe(0);
  });

  const lost = (spec) => toYaml(o.rendered('rendered-worker-lost', undefined, spec));
  test.each([
    [
      'one that exists',
      toYaml(o.rendered(NAME, undefined, o.withFiles(o.file('/etc/b')))),
      'never overwrites',
    ],
    ['the encapsulated file', lost(o.ignition({ storage: {}, passwd: {} })), 'hollow'],
    [
      'a sanitized copy',
      lost(o.withFiles({ path: '/a', contents: { _REDACTED: 'x' } })),
      'redacted; the real one is /etc/machine-config-daemon/currentconfig',
    ],
    [
      'an Insights copy',
      lost(o.ignition({ storage: { files: null }, systemd: { units: [{ name: 'a.service' }] } })),
      'redacted',
    ],
    [
      'an input',
      toYaml(o.machineConfig('50-a', o.withFiles(o.file('/etc/a')))),
      'not a rendered config',
    ],
    [
      'what the API server finds invalid',
      toYaml(o.rendered('rendered-worker-LOST', undefined, o.withFiles(o.file('/etc/a')))),
      'metadata.name: Invalid value',
    ],
    ['two at once', `${lost()}---\n${lost()}`, '2 MachineConfigs'],
    ['empty input', '', '0 MachineConfigs'],
    ['a cut-off copy', '{"metadata":{"name":"rendered-worker-lost"},"spec":{"hunter2', 'not valid'],
  ])('restore refuses %s', async (_what, input, says) => {
    expectOneLineFailure(await cli(['restore', '-f', '-', '--confirm'], input), says);
    expect(await cluster.names(machineConfigs)).toEqual([NAME, 'rendered-worker-unused']);
  });

  test('restore says when a finalizer still keeps the deleted config', async () => {
    const kept = o.rendered('rendered-worker-kept', pool, o.withFiles(o.file('/etc/a')));
    await cluster.create(kept);
    await cluster.patch(kept, { metadata: { finalizers: ['example.com/keep'] } });
    onTestFinished(() => cluster.patch(kept, { metadata: { finalizers: null } }));
    await cluster.remove(kept);
    expectOneLineFailure(
      await cli(['restore', '-f', '-', '--confirm'], toYaml(kept)),
      'a finalizer keeps it',
    );
  });

  test('a reader is told which right is missing, and is given no names to delete', async () => {
    expectOk(await cluster.kubectl('create', 'serviceaccount', 'reader'));
    const reader = cluster.plane.writeKubeconfig({
      token: (await cluster.kubectl('create', 'token', 'reader')).stdout,
    });
    expectOneLineFailure(await cli(['audit'], '', reader), '403 Forbidden');

    expectOk(
      await cluster.kubectl(
        'create',
        'clusterrole',
        'reader',
        '--verb=get,list',
        '--resource=machineconfigs,machineconfigpools,machineosbuilds',
      ),
    );
    expectOk(
      await cluster.kubectl(
        'create',
        'clusterrolebinding',
        'reader',
        '--clusterrole=reader',
        '--serviceaccount=default:reader',
      ),
    );
    await expect
      .poll(() => cli(['audit'], '', reader))
      .toMatchObject({
        status: 0,
        stdout: expect.stringMatching(/Not checked:[^]*Nodes cannot be read/),
      });
    expectOneLineFailure(
      await cli(['refs', '--unused', '-o', 'name'], '', reader),
      'Nodes cannot be read',
    );
    expectOneLineFailure(
      await cli(['restore', '-f', '-'], lost(o.withFiles(o.file('/etc/a'))), reader),
      'cannot create resource "machineconfigs"',
    );
  });

  test('refs --unused feeds a delete', async () => {
    const { stdout } = expectOk(await cli(['refs', '--unused', '-o', 'name']));
    expectOk(await cluster.kubectl('delete', ...stdout.trim().split('\n')));
    expect(await cluster.names(machineConfigs)).toEqual([NAME]);
    expect(await cli(['refs', '--unused', '-o', 'name'])).toMatchObject({ status: 0, stdout: '' });
  });

  test('a busy API server is asked again, but not for ever', async () => {
    const proxy = await FaultProxy.start(cluster.plane);
    onTestFinished(() => proxy.stop());
    const busy = cluster.plane.writeKubeconfig({ token: cluster.plane.adminToken }, proxy.port);
    proxy.turnAway = 2;
    expect(await audit(busy)).toMatchObject({ status: 0, notChecked: [] });
    proxy.set('throttled');
    expectOneLineFailure(await cli(['audit'], '', busy), '429 Too Many Requests');
  });

  test('HTTPS_PROXY leads to a cluster whose name only the proxy knows', async () => {
    const { plane } = cluster;
    const asked = new Set();
    const proxy = http.createServer().on('connect', ({ url }, client) => {
      asked.add(url);
      const server = net.connect(plane.port, '127.0.0.1');
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      for (const socket of [client, server]) socket.on('error', () => undefined);
      client.pipe(server).pipe(client);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void proxy.close());
    // One of the names in the API server's certificate.
    const name = 'poolguard.poolguard.svc';
    const KUBECONFIG = plane.write(
      'behind-a-proxy',
      readFileSync(plane.kubeconfig, 'utf8').replace('127.0.0.1', name),
    );
    const through = (port) =>
      poolguard(['refs'], { env: { KUBECONFIG, HTTPS_PROXY: `me:hunter2@127.0.0.1:${port}` } });

    expect(expectOk(await through(proxy.address().port)).stdout).toContain(NAME);
    expect([...asked]).toEqual([`${name}:${plane.port}`]);

    proxy.removeAllListeners('connect').on('connect', (_request, silent) => silent.resume());
    for (const port of [proxy.address().port, await reservePort()]) {
      const failed = await through(port);
      expectOneLineFailure(failed, 'through a proxy');
      expect(failed.stderr).not.toContain('hunter2');
    }
  });

  test('a cluster is found as kubectl finds it, and one that does not answer exits 2', async () => {
    const { plane } = cluster;
    const closed = plane.writeKubeconfig({ token: plane.adminToken }, await reservePort());
    expectOneLineFailure(await cli(['audit'], '', closed), 'ECONNREFUSED');
    expectOneLineFailure(
      await cli(['audit'], '', plane.writeKubeconfig({ token: 'expired' })),
      'log in again',
    );
    expectOneLineFailure(await cli(['audit', '--context', 'typo']), '"typo"');
    expectOk(await cli(['audit'], '', ['/nonexistent', plane.kubeconfig, closed].join(':')));
    expectOk(await cli(['audit', '--kubeconfig', plane.kubeconfig], '', closed));
    plane.write('token', `${plane.adminToken}\n`);
    expectOk(await cli(['audit'], '', plane.writeKubeconfig({ tokenFile: 'token' })));
  });
});
