import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { machineConfigs } from '../../src/kinds/machine-configs.ts';
import { nodes } from '../../src/kinds/nodes.ts';
import { describeLiveWith, expectOk, useCluster } from '../support/cluster.ts';
import { FaultProxy } from '../support/fault-proxy.ts';
import * as o from '../support/objects.ts';

describeLiveWith('oc', 'kube-controller-manager')('deleting configs and pools', () => {
  const cluster = useCluster();
  let guard, proxy;
  beforeAll(async () => {
    const { plane } = cluster;
    proxy = await FaultProxy.start(plane);
    guard = await cluster.guard(
      '--kubeconfig',
      plane.writeKubeconfig({ token: plane.adminToken }, proxy.port),
    );
    plane.startControllers();
  });
  afterAll(() => proxy?.stop());

  /** A pool on its config `-new`, which also owns an unused `-old`. */
  async function poolWithConfigs(name, conditions = []) {
    const current = `rendered-${name}-new`;
    const pool = await cluster.create(o.pool(name, { spec: current, status: current, conditions }));
    const used = await cluster.create(o.rendered(current, pool));
    return { pool, used, unused: await cluster.create(o.rendered(`rendered-${name}-old`, pool)) };
  }
  const configsOf = async (pool) =>
    (await cluster.names(machineConfigs)).filter((name) => name.startsWith(`rendered-${pool}-`));

  test('oc adm prune removes the unused configs and no other', async () => {
    const { pool } = await poolWithConfigs('pruned');
    await cluster.createAll(
      o.rendered('rendered-pruned-building', pool),
      o.rendered('rendered-pruned-lagging', pool),
      // prune itself does not know about builds.
      o.build('pruned', 'rendered-pruned-building'),
      o.settledNode('lagging', 'rendered-pruned-lagging'),
    );
    const prune = await cluster.plane.client('oc', [
      'adm',
      'prune',
      'renderedmachineconfigs',
      '--confirm',
    ]);
    expect(prune.stdout + prune.stderr).toContain('MachineOSBuild pruned');
    expect(await configsOf('pruned')).toEqual(
      ['building', 'lagging', 'new'].map((end) => `rendered-pruned-${end}`),
    );
  });

  test('a collection delete cannot remove a referenced config', async () => {
    const labelled = (name) => o.withMetadata(o.rendered(name), { labels: { batch: 'yes' } });
    await cluster.createAll(
      labelled('rendered-batch-a'),
      labelled('rendered-batch-b'),
      o.settledNode('batch', 'rendered-batch-b'),
    );
    const ran = await cluster.kubectl(
      'delete',
      '--raw',
      `/apis/${o.MCO}/v1/machineconfigs?labelSelector=batch`,
    );
    expect(ran.stderr).toContain('[rendered-config-in-use] rendered-batch-b is still needed');
    expect(await configsOf('batch')).toEqual(['rendered-batch-b']);
  });

  test.each([
    ['foreground', 'Updated'],
    ['background', 'Updated'],
    ['foreground', 'Degraded'],
    ['background', 'Degraded'],
  ])('a pool that no node uses goes with its configs: %s, %s', async (cascade, state) => {
    const name = `${cascade}-${state.toLowerCase()}`;
    await poolWithConfigs(name, [state]);
    expectOk(await cluster.kubectl('delete', 'mcp', name, `--cascade=${cascade}`));
    await expect.poll(() => configsOf(name)).toEqual([]);
  });

  test('a pool in use is refused, and --cascade=orphan keeps its configs', async () => {
    const { used } = await poolWithConfigs('busy');
    await cluster.create(o.settledNode('busy-0', used.metadata.name));
    const denied = await cluster.kubectl('delete', 'mcp', 'busy');
    expect(denied.stderr).toMatch(/\[pool-in-use\][^]*Node busy-0[^]*--cascade=orphan/);

    const marked = await cluster.patch(o.pool('busy'), { metadata: { finalizers: ['orphan'] } });
    await expect(cluster.call('DELETE', marked, { orphanDependents: false })).rejects.toThrow(
      'still needed by',
    );

    expectOk(await cluster.kubectl('delete', 'mcp', 'busy', '--cascade=orphan'));
    expect(await configsOf('busy')).toHaveLength(2);
  });

  test('after an overridden pool delete, the garbage collector is refused the held config', async () => {
    const { used } = await poolWithConfigs('forced');
    const node = await cluster.create(o.settledNode('forced-0', used.metadata.name));
    expectOk(await cluster.kubectl('annotate', 'mcp', 'forced', 'poolguard.dev/allow=pool-in-use'));
    expect(expectOk(await cluster.kubectl('delete', 'mcp', 'forced')).stderr).toContain(
      'in use stay',
    );

    await expect
      .poll(() => guard.logged('decision'))
      .toContainEqual(
        expect.objectContaining({
          name: used.metadata.name,
          verdict: 'denied',
          user: expect.stringContaining('generic-garbage-collector'),
        }),
      );
    await expect.poll(() => configsOf('forced')).toEqual([used.metadata.name]);
    await cluster.remove(node);
    await expect.poll(() => configsOf('forced')).toEqual([]);
  });

  test('an unused config waits for its pool to settle', async () => {
    const { pool, unused } = await poolWithConfigs('rolling', ['Updating']);
    expect((await cluster.probeDelete(unused)).message).toContain('[pool-not-settled]');
    await cluster.call(
      'PATCH',
      pool,
      { status: { conditions: [o.condition('Updated')] } },
      '/status',
    );
    expect(await cluster.probeDelete(unused)).toEqual({ status: 200 });
  });

  test('the command in a denial overrides it, and both are on record', async () => {
    const { used } = await poolWithConfigs('override');
    const { name } = used.metadata;
    await cluster.patch(used, {
      metadata: {
        annotations: {
          'poolguard.dev/allow': 'rendered-config-in-use',
          'poolguard.dev/allow-until': '2020-01-01T00:00:00Z',
        },
      },
    });
    const denied = await cluster.kubectl('delete', 'mc', name);
    expect(denied.stderr).toContain('allow-until passed at 2020-01-01');
    expectOk(
      await cluster.kubectl(.../To delete it anyway: oc (.*)/.exec(denied.stderr)[1].split(' ')),
    );
    const allowed = expectOk(await cluster.kubectl('delete', 'mc', name));
    expect(allowed.stderr).toContain(
      'Warning: [rendered-config-in-use] allowed by poolguard.dev/allow',
    );

    const audited = () =>
      readFileSync(cluster.plane.path('audit.log'), 'utf8')
        .split('\n')
        .filter((line) => line.includes(name))
        .map((line) => JSON.parse(line).annotations['deletes.poolguard.dev/rules']);
    await expect
      .poll(audited)
      .toEqual(['rendered-config-in-use=denied', 'rendered-config-in-use=overridden']);
  });

  test('an allowed delete is logged with who did it', async () => {
    const { unused } = await poolWithConfigs('logged');
    const { name } = unused.metadata;
    expectOk(await cluster.kubectl('delete', 'mc', name, '--as=dana', '--as-group=system:masters'));
    await expect
      .poll(() =>
        guard
          .logged('decision')
          .filter((entry) => entry.name === name && entry.operation === 'DELETE'),
      )
      .toMatchObject([{ user: 'dana', kind: 'MachineConfig', verdict: 'allowed', dryRun: false }]);
  });

  test('with the watches frozen, a reference written just before the delete blocks it', async () => {
    const { pool, unused } = await poolWithConfigs('frozen');
    const { name } = unused.metadata;
    const cachedNodes = () => guard.metric('poolguard_informer_objects', '"nodes"');
    await expect.poll(cachedNodes).toBe((await cluster.names(nodes)).length);
    const before = await cachedNodes();
    proxy.set('frozen-watches');

    for (const holder of [
      o.settledNode('late', name),
      o.pool('late', { spec: name }),
      o.build('late', name),
    ]) {
      await cluster.create(holder);
      for (const target of [unused, pool]) {
        expect(await cluster.probeDelete(target)).toMatchObject({
          status: 403,
          message: expect.stringContaining(`${holder.kind} late`),
        });
      }
      expect(await cachedNodes()).toBeLessThanOrEqual(before);
      await cluster.remove(holder);
    }
    expect(await cluster.probeDelete(unused)).toEqual({ status: 200 });
  });
});
