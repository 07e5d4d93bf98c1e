import { beforeAll, expect, test } from 'vitest';
import { inParallel } from '../../sandbox/store.ts';
import { machineConfigNodes } from '../../src/kinds/machine-config-nodes.ts';
import { describeLive, expectOk, useCluster } from '../support/cluster.ts';
import * as o from '../support/objects.ts';
import { crds } from '../support/upstream.ts';

describeLive.each(['v1', 'v1alpha1'])('references, with builds served as %s', (version) => {
  const cluster = useCluster({ definitions: () => crds(version) });
  let guard;
  beforeAll(async () => {
    guard = await cluster.guard();
  });

  let serial = 0;
  const fresh = async () => {
    const id = `case-${++serial}`;
    const config = await cluster.create(o.rendered(`rendered-${id}-0a1b2c`));
    return { id, config, name: config.metadata.name };
  };
  const buildField = version === 'v1' ? 'spec.machineConfig.name' : 'spec.desiredConfig.name';

  test.each([
    ['Node', 'currentConfig', (id, name) => o.node(id, { currentConfig: name })],
    ['Node', 'desiredConfig', (id, name) => o.node(id, { desiredConfig: name })],
    ['Node', 'firstPivotConfig', (id, name) => o.node(id, { firstPivotConfig: name })],
    ['MachineConfigPool', 'spec.configuration.name', (id, name) => o.pool(id, { spec: name })],
    ['MachineConfigPool', 'status.configuration.name', (id, name) => o.pool(id, { status: name })],
    ['MachineOSBuild', buildField, (id, name) => o.build(id, name, { version })],
  ])('%s %s alone blocks the delete until it is released', async (kind, field, holding) => {
    const { id, config, name } = await fresh();
    const holder = await cluster.create(holding(id, name));

    const denied = await cluster.kubectl('delete', 'mc', name);
    expect(denied.stderr).toContain('Error from server (Forbidden)');
    expect(denied.stderr).toContain(
      `[rendered-config-in-use] ${name} is still needed by:\n  ${kind} ${id}: ${field}\n`,
    );
    expect(await cluster.find(config)).toBeDefined();

    await cluster.remove(holder);
    await expect
      .poll(() => cluster.kubectl('delete', 'mc', name))
      .toMatchObject({ status: 0, stderr: '' });
    expect(await cluster.find(config)).toBeUndefined();
  });

  const placeholder = version === 'v1' ? 'not-yet-set' : 'NotYetSet';
  test.each([
    [
      'drain annotations',
      (id, name) => [
        o.node(id, { desiredDrain: `drain-${name}`, lastAppliedDrain: `uncordon-${name}` }),
      ],
    ],
    ...['Succeeded', 'Failed', 'Interrupted'].map((type) => [
      `a build that ${type}`,
      (id, name) => [o.build(id, name, { version, conditions: [type] })],
    ]),
    [
      'configuration.source',
      (id, name) => [
        { ...o.pool(id), spec: { ...o.pool(id).spec, configuration: { source: [{ name }] } } },
      ],
    ],
    ['an orphaned MachineConfigNode', (id, name) => [o.machineConfigNode(id, name, { version })]],
    ['a placeholder', (id) => [o.node(id), o.machineConfigNode(id, placeholder, { version })]],
    [
      "a terminating pool's own references",
      (id, name) => [o.terminating(o.pool(id, { spec: name, status: name }))],
    ],
  ])('%s: nothing is blocked', async (_what, objects) => {
    const { id, name } = await fresh();
    await cluster.createAll(...objects(id, name));
    const copies = (await cluster.names({ ...machineConfigNodes, versions: [version] })).length;
    await expect
      .poll(() => guard.metric('poolguard_informer_objects', '"machineconfignodes"'))
      .toBe(copies);
    await expect
      .poll(() => cluster.kubectl('delete', 'mc', name))
      .toMatchObject({ status: 0, stderr: '' });
  });

  test('the MachineConfigNode of an existing Node only warns', async () => {
    const { id, name } = await fresh();
    await cluster.createAll(o.node(id), o.machineConfigNode(id, name, { version }));
    await expect
      .poll(
        async () =>
          expectOk(await cluster.kubectl('delete', 'mc', name, '--dry-run=server')).stderr,
      )
      .toContain(
        `Warning: [rendered-config-in-use] ${name} is still named by MachineConfigNode ${id}`,
      );
  });

  test.runIf(version === 'v1')('a thousand holders give a short message', async () => {
    const { config, name } = await fresh();
    await inParallel(1000, (index) => cluster.create(o.settledNode(`worker-${index}`, name)));
    const message = async () => (await cluster.probeDelete(config)).message;
    await expect
      .poll(message)
      .toContain(
        '1000 Nodes (worker-0, worker-1, worker-10 and 997 more): currentConfig, desiredConfig',
      );
    expect((await message()).length).toBeLessThan(600);
  });
});
