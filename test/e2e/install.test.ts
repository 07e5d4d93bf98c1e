import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { VALIDATING } from '../../sandbox/webhooks.ts';
import { describeLiveWith, expectOk, useCluster } from '../support/cluster.ts';
import { ofKind, render, useInstall } from '../support/install.ts';
import * as o from '../support/objects.ts';
import { parseAll } from '../support/upstream.ts';

describeLiveWith('helm', 'kube-controller-manager')('the shipped manifests', () => {
  const cluster = useCluster();
  const install = useInstall(cluster);
  const shipped = parseAll(readFileSync('deploy/install.yaml', 'utf8'));
  const held = o.rendered('rendered-worker-held');
  const unused = o.rendered('rendered-worker-unused');
  const pool = o.pool('worker', { spec: held.metadata.name });
  const node = o.settledNode('worker-0', held.metadata.name);
  const denies = () => expect.poll(() => cluster.probeDelete(held)).toMatchObject({ status: 403 });
  let replicas;

  beforeAll(async () => {
    cluster.plane.startControllers();
    await cluster.createAll(held, unused, pool, node, o.nodePool('workers'));
    // The namespace enforces the restricted profile, and would warn about a pod that breaks it.
    expect((await install.apply(shipped)).stderr).toBe('');
    replicas = await Promise.all([install.replica(), install.replica()]);
  });

  test('two replicas that start together both deny, over certificates that are trusted', async () => {
    for (const replica of replicas) {
      install.endpoints.replicas = [replica];
      install.endpoints.dropConnections();
      await denies();
      expect(await cluster.probeDelete(unused)).toEqual({ status: 200 });
      await expect
        .poll(() => replica.logged('decision').map(({ verdict }) => verdict))
        .toContain('denied');
      expect(replica.logged('certificate loaded')).toHaveLength(1);
      expect(replica.output).not.toMatch(/403 Forbidden|"level":"error"/);
    }
    install.endpoints.replicas = [...replicas];
  });

  test('its pod passes the restricted profile', async () => {
    const { spec } = ofKind(shipped, 'Deployment').spec.template;
    const pod = (spec) => ({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: 'probe', namespace: 'poolguard' },
      spec,
    });
    expect(await cluster.apply(pod(spec), '--dry-run=server')).toMatchObject({
      status: 0,
      stderr: '',
    });
    expect(
      (await cluster.apply(pod({ ...spec, securityContext: {} }), '--dry-run=server')).stderr,
    ).toContain('restricted');
  });

  test('its token can do little else', async () => {
    const kubeconfig = `--kubeconfig=${await install.kubeconfigOf()}`;
    expectOk(await cluster.kubectl(kubeconfig, 'get', 'secret', 'poolguard-ca', '-n', 'poolguard'));
    for (const command of [
      'get secret other -n default',
      'get secrets --all-namespaces',
      'create configmap other -n default',
      'replace --raw /api/v1/nodes/worker-0 -f -',
      `patch mc ${held.metadata.name} --type=merge -p {}`,
      'get validatingwebhookconfiguration other',
      'get mutatingwebhookconfiguration poolguard',
    ]) {
      expect((await cluster.kubectl(kubeconfig, ...command.split(' '))).stderr, command).toContain(
        'is forbidden',
      );
    }
  });

  test('routine writes cause no webhook call', async () => {
    const calls = async () => {
      const { stdout } = await cluster.kubectl('get', '--raw', '/metrics');
      const series = stdout.matchAll(/^apiserver_admission_webhook_request_total\{.*\} (\d+)$/gm);
      return [...series].reduce((sum, [, value]) => sum + Number(value), 0);
    };
    const kubelet = [
      '--as=system:node:worker-0',
      '--as-group=system:nodes',
      '--as-group=system:masters',
    ];
    const retarget = (name, ...flags) =>
      cluster.kubectl(
        'annotate',
        'node',
        'worker-0',
        `${o.MCO}/desiredConfig=${name}`,
        '--overwrite',
        ...flags,
      );
    const payload = { config: o.kubeletPayload(1) };
    await cluster.create({
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: {
        name: 'clusters-a',
        labels: { [`${o.HYPERSHIFT}/hosted-control-plane`]: 'true' },
      },
    });
    const before = await calls();

    expectOk(await retarget(unused.metadata.name, ...kubelet));
    await cluster.call(
      'PATCH',
      node,
      { status: { conditions: [o.condition('Ready')] } },
      '/status',
    );
    expectOk(await cluster.kubectl('cordon', 'worker-0'));
    await cluster.patch(o.nodePool('workers'), { spec: { replicas: 7 } });
    for (const map of [
      o.configMap('ordinary', { key: 'value' }),
      o.configMap('empty'),
      ...['kube-system', 'openshift-config', 'clusters-a', 'poolguard'].map((namespace) =>
        o.configMap('skipped', payload, namespace),
      ),
    ]) {
      await cluster.create(map);
      await cluster.remove(map);
    }
    expect(await calls()).toBe(before);

    expectOk(await retarget(held.metadata.name));
    await cluster.create(o.configMap('payload', payload));
    await cluster.patch(o.configMap('payload'), { data: null });
    await cluster.patch(o.nodePool('workers'), { spec: { config: [{ name: 'payload' }] } });
    await cluster.remove(await cluster.create(o.machineConfig('99-input')));
    expect(await calls()).toBe(before + 6);
    expect((await cluster.kubectl('get', '--raw', '/metrics')).stdout).not.toMatch(
      /^apiserver_admission_(match_condition_evaluation_errors|webhook_fail_open)/m,
    );
  });

  test('a collection delete is stopped', async () => {
    const ran = await cluster.kubectl('delete', '--raw', `/apis/${o.MCO}/v1/machineconfigs`);
    expect(ran.stderr).toContain('"deletes.poolguard.dev" denied');
  });

  test('a denial leaves an Event that names no user', async () => {
    const events = async () =>
      (
        await cluster.plane.api.json(
          '/api/v1/events?fieldSelector=source=poolguard,involvedObject.name=worker',
        )
      ).items;
    await cluster.create(o.rendered('rendered-worker-owned', await cluster.find(pool)));
    await cluster.create(o.settledNode('worker-1', 'rendered-worker-owned'));
    install.endpoints.replicas = [replicas[0]];
    install.endpoints.dropConnections();
    await expect.poll(() => cluster.probeDelete(pool)).toMatchObject({ status: 403 });

    for (const user of ['dana', 'erin']) {
      await cluster.kubectl('delete', 'mcp', 'worker', `--as=${user}`, '--as-group=system:masters');
    }
    await expect.poll(events).toMatchObject([
      {
        reason: 'Denied',
        message: '[pool-in-use] DELETE of MachineConfigPool worker was denied',
      },
    ]);
    expect(JSON.stringify(await events())).not.toContain('dana');
    install.endpoints.replicas = [...replicas];
  });

  test('the bundle comes back after the manifests are replaced, but a deleted configuration does not', async () => {
    const configuration = install.redirect(ofKind(shipped, VALIDATING.kind));
    expectOk(
      await cluster.plane.client('kubectl', ['replace', '-f', '-'], JSON.stringify(configuration)),
    );
    await expect
      .poll(async () =>
        (await cluster.find(VALIDATING)).webhooks.every(
          ({ clientConfig }) => clientConfig.caBundle,
        ),
      )
      .toBe(true);
    await denies();

    expectOk(
      await cluster.kubectl(
        'delete',
        'validatingwebhookconfiguration,mutatingwebhookconfiguration',
        'poolguard',
        '--ignore-not-found',
      ),
    );
    const late = await install.replica();
    expect((await late.get('/readyz')).status).toBe(200);
    expect(await cluster.find(VALIDATING)).toBeUndefined();
    await install.apply(shipped);
    await denies();
  });

  test('with poolguard stopped, only the deletes that cannot be undone are refused', async () => {
    await install.stopAll();
    for (const object of [unused, pool]) {
      expect(await cluster.probeDelete(object)).toMatchObject({
        status: 500,
        message: expect.stringContaining('failed calling webhook'),
      });
    }
    expectOk(
      await cluster.kubectl(
        'annotate',
        'node',
        'worker-0',
        `${o.MCO}/desiredConfig=rendered-other`,
        '--overwrite',
      ),
    );
    await cluster.remove(await cluster.create(o.machineConfig('99-input')));
    await cluster.createAll(
      o.rendered('rendered-worker-restored'),
      o.configMap('kubelet', { config: o.kubeletPayload(1) }, 'doomed'),
      o.nodePool('workers', ['kubelet'], { namespace: 'doomed' }),
    );
    expectOk(await cluster.kubectl('delete', 'namespace', 'doomed'));
  });

  test('stopped in audit mode, it refuses nothing', async () => {
    await install.apply(await render({ mode: 'audit' }));
    for (const object of [held, pool]) {
      await expect.poll(() => cluster.probeDelete(object)).toEqual({ status: 200 });
    }
  });
});
