import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { waitFor } from '../../sandbox/processes.ts';
import { describeLive, expectOk, useCluster } from '../support/cluster.ts';
import { useInstall } from '../support/install.ts';
import * as o from '../support/objects.ts';
import { roleLabels } from '../support/pool-objects.ts';
import { parseAll } from '../support/upstream.ts';

describeLive("today's build under the manifests of 0.1.0", () => {
  const cluster = useCluster();
  const install = useInstall(cluster);
  const held = o.rendered('rendered-worker-held');
  const unused = o.rendered('rendered-worker-unused');
  const { name } = held.metadata;
  const source = o.payload('kubelet', o.kubeletPayload(1));
  const hosted = o.nodePool('workers', ['kubelet']);
  const tryApply = async (object) => (await cluster.apply(object, '--dry-run=server')).stderr;
  let guard;

  beforeAll(async () => {
    const worker = o.pool('worker', { spec: name, status: name });
    const nodeSelector = { matchLabels: roleLabels('worker') };
    const pool = await cluster.create({ ...worker, spec: { ...worker.spec, nodeSelector } });
    const node = o.withMetadata(o.settledNode('a', name), { labels: roleLabels('worker') });
    await cluster.createAll(o.rendered(name, pool), unused, node);
    await cluster.createAll(source, hosted, o.mirror(source, hosted));
    await install.apply(parseAll(readFileSync('test/fixtures/release-0.1.0/install.yaml', 'utf8')));
    guard = await install.replica();
    await waitFor('it guards', async () => (await cluster.probeDelete(held)).status === 403);
  });

  test('deletes are decided as before', async () => {
    expect(await cluster.probeDelete(unused)).toEqual({ status: 200 });
    expect((await cluster.probeDelete(o.pool('worker'))).message).toContain('[pool-in-use]');
  });

  const writing = (sections) => o.machineConfig('50-a', o.ignition({ storage: sections }));
  test.each([
    ['machineconfig-invalid', writing({ files: [o.file('/etc/a', { mode: 644 })] })],
    [
      'machineconfig-invalid',
      writing({ files: [o.file('/etc/a', { contents: { source: 'https://a/b' } })] }),
    ],
    ['machineconfig-read-only-path', writing({ files: [o.file('/usr/bin/a')] })],
    ['machineconfig-irreconcilable', writing({ disks: [{ device: '/dev/sdb' }] })],
    ['kubelet-config-invalid', o.kubeletConfig({ systemReserved: { memory: '1GB' } })],
    ['immutable-mirror', o.payload('kubelet', o.kubeletPayload(2))],
    ['nodepool-config-invalid', o.nodePool('gpus', ['kubelet', 'kubelet'])],
    ['node-config-missing', o.settledNode('a', 'rendered-typo')],
  ])('%s still denies (%#)', async (rule, object) => {
    expect(await tryApply(object)).toMatch(new RegExp(`Forbidden[^]*\\n\\[${rule}\\]`));
  });

  test('a good write passes, and what needs newer rights says that it cannot tell', async () => {
    const key = o.ignition({ passwd: { users: [{ name: 'core', sshAuthorizedKeys: ['a'] }] } });
    const { stderr } = expectOk(
      await cluster.apply(o.machineConfig('50-a', key), '--dry-run=server'),
    );
    expect(stderr).toMatch(/\[cannot-tell\] \[pool-rollout\].*403 Forbidden/);
  });

  test('nothing is watched or written that those manifests do not allow', async () => {
    expect(await guard.metric('poolguard_informer_healthy')).toBe(9);
    expect(guard.output).not.toMatch(/"level":"error"|403 Forbidden[^\n]*"informer failing"/);
  });
});
