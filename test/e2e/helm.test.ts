import { expect, test } from 'vitest';
import { VALIDATING } from '../../sandbox/webhooks.ts';
import { describeLiveWith, expectOk, useCluster } from '../support/cluster.ts';
import { useInstall } from '../support/install.ts';
import * as o from '../support/objects.ts';

describeLiveWith('helm', 'kube-controller-manager')('helm', () => {
  const cluster = useCluster();
  const install = useInstall(cluster);
  const helm = async (...args) =>
    expectOk(await cluster.plane.client('helm', [...args, '-n', 'poolguard']));
  const upgrade = (...settings) =>
    helm(
      'upgrade',
      'poolguard',
      'deploy/chart',
      '--reset-then-reuse-values',
      ...settings.map((setting) => `--set=${setting}`),
    );
  const own = (apiVersion, kind, name = 'poolguard') =>
    cluster.find({ apiVersion, kind, metadata: { name, namespace: 'poolguard' } });
  const MUTATING = { ...VALIDATING, kind: 'MutatingWebhookConfiguration' };
  const injected = async (configuration) =>
    (await cluster.find(configuration)).webhooks
      .filter(({ clientConfig }) => clientConfig.caBundle)
      .map(({ name }) => name.split('.')[0]);
  const budget = async () => (await own('policy/v1', 'PodDisruptionBudget')).spec.maxUnavailable;
  const linuxNode = (name) =>
    o.withMetadata(o.node(name), { labels: { 'kubernetes.io/os': 'linux' } });
  const addReadyNode = async (name) =>
    cluster.patch(await cluster.create(linuxNode(name)), { spec: { taints: null } });

  test('it installs, upgrades and uninstalls around a running replica', async () => {
    await addReadyNode('first');
    await helm(
      'install',
      'poolguard',
      'deploy/chart',
      '--create-namespace',
      '--set=mode=audit,mutations.mutableMirrors=true',
    );
    expect(await budget()).toBe(2);
    install.objects = [await own('apps/v1', 'Deployment')];
    await install.replica();
    expect(await injected(VALIDATING)).toEqual(['deletes', 'configs', 'configmaps', 'nodes']);
    const { data } = await own('v1', 'Secret', 'poolguard-ca');

    await addReadyNode('second');
    await upgrade('mode=enforce', 'mutations.finalizer=true');
    await expect.poll(() => injected(MUTATING)).toEqual(['mirrors', 'finalizer']);
    expect((await cluster.find(VALIDATING)).webhooks[0].failurePolicy).toBe('Fail');
    expect(await budget()).toBe(1);

    await upgrade('mutations.finalizer=false');
    expect((await cluster.find(MUTATING)).webhooks).toHaveLength(1);
    expect(await injected(MUTATING)).toEqual(['mirrors']);
    expect(await injected(VALIDATING)).toHaveLength(4);
    expect((await own('v1', 'Secret', 'poolguard-ca')).data).toEqual(data);

    // As the install guide changes the source: the bundle then belongs to Helm.
    await install.stopAll();
    const { cert } = cluster.plane.authority;
    const isHelm3 = (await helm('version', '--short')).stdout.startsWith('v3.');
    await helm(
      ...['upgrade', 'poolguard', 'deploy/chart', '--reset-then-reuse-values'],
      ...(isHelm3 ? [] : ['--force-conflicts']),
      '--set=tls.source=secret',
      `--set-file=tls.caBundle=${cluster.plane.write('ca.crt', cert)}`,
    );
    expect((await cluster.find(VALIDATING)).webhooks[0].clientConfig.caBundle).toBe(btoa(cert));

    await helm('uninstall', 'poolguard');
    const left = await cluster.kubectl(
      'get',
      'validatingwebhookconfigurations,mutatingwebhookconfigurations',
      '-o',
      'name',
    );
    expect(expectOk(left).stdout).toBe('');
  });

  test('with no namespace given, it makes its own', async () => {
    cluster.plane.startControllers();
    expectOk(await cluster.kubectl('delete', 'namespace', 'poolguard'));
    expectOk(
      await cluster.plane.client('helm', [
        'install',
        'poolguard',
        'deploy/chart',
        '--set=networkPolicy.enabled=true',
      ]),
    );
    expect(await own('networking.k8s.io/v1', 'NetworkPolicy')).toBeDefined();
  });
});
