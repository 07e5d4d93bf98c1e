import { beforeAll, expect, test } from 'vitest';
import { BUNDLE } from '../../sandbox/poolguard.ts';
import { Daemon } from '../../sandbox/processes.ts';
import { entry, VALIDATING } from '../../sandbox/webhooks.ts';
import { resourceRule } from '../../scripts/declarations.ts';
import { machineConfigs } from '../../src/kinds/machine-configs.ts';
import { describeLiveWith, expectOk, poolguard, useCluster } from '../support/cluster.ts';
import { ofKind, render, useInstall } from '../support/install.ts';
import * as o from '../support/objects.ts';

const FINALIZER = 'poolguard.dev/in-use';

describeLiveWith(
  'helm',
  'oc',
  'kube-controller-manager',
)('mutations', () => {
  const cluster = useCluster();
  const install = useInstall(cluster);
  const mutations = { mutableMirrors: true, finalizer: true };
  const finalizersOf = async (config) => (await cluster.find(config)).metadata.finalizers;
  const gone = (object) => expect.poll(() => cluster.find(object)).toBeUndefined();
  const dryCreate = async (object) =>
    JSON.parse(expectOk(await cluster.apply(object, '--dry-run=server', '-o', 'json')).stdout);

  /** What an operator without the fix does on each pass. */
  async function reconcile(source, pool) {
    const wanted = o.mirror(await cluster.find(source), pool);
    const stored = await cluster.find(wanted);
    if (!stored) return cluster.create(wanted);
    return cluster.call('PUT', wanted, { ...stored, data: wanted.data, immutable: true });
  }
  async function hosted(namespace) {
    const source = await cluster.create(
      o.configMap('kubelet', { config: o.kubeletPayload(250) }, namespace),
    );
    const pool = await cluster.create(o.nodePool('workers', ['kubelet'], { namespace }));
    await reconcile(source, pool);
    return {
      source,
      pool,
      edit: () => cluster.patch(source, { data: { config: o.kubeletPayload(500) } }),
    };
  }
  async function heldConfig(id) {
    const config = await cluster.create(o.rendered(`rendered-worker-${id}`));
    return { config, node: await cluster.create(o.settledNode(id, config.metadata.name)) };
  }

  let stuck;
  const early = o.withMetadata(o.rendered('rendered-worker-early'), {
    finalizers: ['example.com/other'],
  });
  beforeAll(async () => {
    cluster.plane.startControllers();
    await cluster.createAll(early, o.machineConfig('99-input'));
    stuck = await hosted('before');
    await stuck.edit();
  });

  test('with the mutation off, the operator gets stuck after an edit', async () => {
    await expect(reconcile(stuck.source, stuck.pool)).rejects.toThrow('field is immutable');
  });

  test('once it is on, existing and new rendered configs get the finalizer', async () => {
    // One config that cannot be patched, and sorts first, must hold up no other.
    const locked = await cluster.create(
      o.withMetadata(o.rendered('rendered-locked-1'), { annotations: null }),
    );
    const lock = {
      ...entry(cluster.plane, 'lock.example.com', 443, [resourceRule(machineConfigs, ['UPDATE'])]),
      clientConfig: { service: { namespace: 'default', name: 'absent' } },
      matchConditions: [
        { name: 'one', expression: `object.metadata.name == '${locked.metadata.name}'` },
      ],
    };
    await cluster.create({ ...VALIDATING, metadata: { name: 'lock' }, webhooks: [lock] });
    await expect.poll(() => cluster.patch(locked, {}).catch(({ status }) => status)).toBe(500);

    await install.apply(await render({ mutations }, '--no-hooks'));
    await Promise.all([install.replica(), install.replica()]);
    await expect
      .poll(async () => (await dryCreate(o.rendered('rendered-worker-new'))).metadata.finalizers)
      .toEqual([FINALIZER]);
    await expect.poll(() => finalizersOf(early)).toEqual(['example.com/other', FINALIZER]);
    expect(await finalizersOf(o.machineConfig('99-input'))).toBeUndefined();
  });

  test('an edit reaches the mirror, and further passes change nothing', async () => {
    const { source, pool, edit } = await hosted('after');
    await edit();
    const mirror = await reconcile(source, pool);
    expect(mirror.data.config).toContain('maxPods: 500');
    expect(mirror).not.toHaveProperty('immutable');
    for (const pass of [1, 2]) {
      expect((await reconcile(source, pool)).metadata.resourceVersion, `pass ${pass}`).toBe(
        mirror.metadata.resourceVersion,
      );
    }
  });

  test('a stored immutable mirror is left alone until it is deleted, as is any other ConfigMap', async () => {
    const frozen = o.mirror(stuck.source, stuck.pool);
    expect(await cluster.patch(frozen, { metadata: { labels: { a: 'b' } } })).toMatchObject({
      immutable: true,
    });
    expect(await cluster.create({ ...o.configMap('other', {}), immutable: true })).toMatchObject({
      immutable: true,
    });
    await cluster.remove(frozen);
    expect(await reconcile(stuck.source, stuck.pool)).not.toHaveProperty('immutable');
  });

  test.each(['foreground', 'background'])(
    'a pool is deleted with its configs in the %s',
    async (cascade) => {
      const name = `rendered-${cascade}-1`;
      const config = await cluster.create(
        o.rendered(name, await cluster.create(o.pool(cascade, { spec: name, status: name }))),
      );
      expect(config.metadata.finalizers).toEqual([FINALIZER]);
      expectOk(await cluster.kubectl('delete', 'mcp', cascade, `--cascade=${cascade}`));
      await gone(config);
    },
  );

  test('oc adm prune removes unused configs, and other finalizers stay', async () => {
    const unused = await cluster.create(o.rendered('rendered-worker-unused'));
    const { config } = await heldConfig('kept');
    expectOk(
      await cluster.plane.client('oc', ['adm', 'prune', 'renderedmachineconfigs', '--confirm']),
    );
    await gone(unused);
    await expect.poll(() => finalizersOf(early)).toEqual(['example.com/other']);
    expect((await cluster.find(config)).metadata.deletionTimestamp).toBeUndefined();
  });

  test('without the validating webhook, a deleted config stays until its last reference goes', async () => {
    await cluster.remove(VALIDATING);
    const [first, second, third] = [
      await heldConfig('first'),
      await heldConfig('second'),
      await heldConfig('third'),
    ];
    for (const { config } of [first, second, third]) {
      await expect.poll(() => cluster.remove(config)).toBeDefined();
    }

    await cluster.remove(first.node);
    await gone(first.config);
    expect((await cluster.find(second.config)).spec).toEqual(second.config.spec);
    const audit = await poolguard(['audit', '--kubeconfig', cluster.plane.kubeconfig]);
    expect(audit.stdout).toMatch(/rendered-worker-second was deleted[^]*Node second/);

    await install.stopAll();
    await cluster.remove(second.node);
    await install.replica();
    await gone(second.config);

    await cluster.patch(third.config, {
      metadata: { annotations: { 'poolguard.dev/allow': 'rendered-config-in-use' } },
    });
    await gone(third.config);
  });

  test('audit mode changes no new object, and still releases', async () => {
    const { config, node } = await heldConfig('audited');
    await install.stopAll();
    const replica = await install.replica('--mode=audit');
    const fresh = await cluster.create(o.rendered('rendered-worker-fresh'));
    const { source, pool } = await hosted('audited');
    expect(await cluster.find(o.mirror(source, pool))).toMatchObject({ immutable: true });

    await cluster.remove(config);
    await cluster.remove(node);
    await gone(config);
    expect(await finalizersOf(fresh)).toBeUndefined();
    expect(replica.logged('mutated')).toEqual([]);
  });

  test("the hook's command, with the hook's token, waits for the pods and leaves no finalizer", async () => {
    const hook = (await render({ mutations })).filter(
      ({ metadata }) => metadata.annotations?.['helm.sh/hook'] === 'post-delete',
    );
    const { spec } = ofKind(hook, 'Job').spec.template;
    const webhookPod = ofKind(install.objects, 'Deployment').spec.template;
    const pod = await cluster.create({
      apiVersion: 'v1',
      kind: 'Pod',
      spec: webhookPod.spec,
      metadata: { ...webhookPod.metadata, name: 'last', namespace: 'poolguard' },
    });
    await install.stopAll();
    await install.apply(hook);
    const needed = await heldConfig('needed');
    await cluster.patch(needed.config, { metadata: { finalizers: [FINALIZER] } });
    await cluster.remove(needed.config);
    const holders = async () => {
      const names = await cluster.names(machineConfigs);
      return (await Promise.all(names.map((name) => finalizersOf(o.rendered(name)))))
        .flat()
        .filter(Boolean);
    };

    const env = { KUBECONFIG: await install.kubeconfigOf(spec.serviceAccountName, 'default') };
    const job = new Daemon(process.execPath, [BUNDLE, ...spec.containers[0].args], env);
    await job.until('it waits', () => job.output.includes('Waiting for 1 pod'));
    expect(await holders()).toContain(FINALIZER);
    await cluster.remove(pod);
    expect(await job.exited, job.output).toBe(0);
    expect(await holders()).toEqual(['example.com/other']);
    expect(job.output).toMatch(
      /worker-needed .* still needed by:\n +Node needed.*\n.*poolguard restore rendered-worker-needed/,
    );
  });
});
