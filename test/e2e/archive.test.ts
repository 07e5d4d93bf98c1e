import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { installCrds } from '../../sandbox/crds.ts';
import { VALIDATING } from '../../sandbox/webhooks.ts';
import { Archive } from '../../src/controllers/archive/archive.ts';
import { archivedConfigs } from '../../src/controllers/archive/copies.ts';
import { readHistory } from '../../src/controllers/decisions/config-map.ts';
import { RULES } from '../../src/rules/index.ts';
import {
  describeLiveWith,
  expectOk,
  expectOneLineFailure,
  poolguard,
  useCluster,
} from '../support/cluster.ts';
import { ofKind, render, useInstall } from '../support/install.ts';
import * as o from '../support/objects.ts';
import { scratch } from '../support/scratch.ts';
import { crds } from '../support/upstream.ts';

describeLiveWith('helm')('the archive and status, as the chart installs them in audit mode', () => {
  const cluster = useCluster();
  const install = useInstall(cluster);
  const cli = (args, KUBECONFIG = cluster.plane.kubeconfig) =>
    poolguard(args, { env: { KUBECONFIG } });
  const status = async (kubeconfig) => {
    const ran = await cli(['status', '-o', 'json'], kubeconfig);
    return { exit: ran.status, ...JSON.parse(ran.stdout || expect.unreachable(ran.stderr)) };
  };
  const eventually = (probe) => expect.poll(probe, { timeout: 40_000 });
  const copies = () => new Archive(cluster.plane.api, 'poolguard').list();
  const archived = async () => archivedConfigs(await copies());
  const own = (apiVersion, kind, name) => ({
    apiVersion,
    kind,
    metadata: { name, namespace: 'poolguard' },
  });
  const nameOf = ({ metadata }) => metadata.name;
  const metric = async (...parts) => {
    const values = await Promise.all(
      install.endpoints.replicas.map((each) => each.metric(...parts)),
    );
    return Math.max(...values);
  };
  const files = (count) =>
    o.withFiles(...Array.from({ length: count }, (_, index) => o.file(`/etc/${index}`)));
  const randomFile = () =>
    o.withFiles(
      o.file('/etc/blob', {
        contents: { source: `data:;base64,${randomBytes(1_050_000).toString('base64')}` },
      }),
    );

  const allOff = RULES.map(({ id }) => `--rule=${id}=off`);

  async function inUse(suffix, spec) {
    const config = await cluster.create(o.rendered(`rendered-worker-${suffix}`, pool, spec));
    await cluster.create(o.settledNode(suffix, nameOf(config)));
    return config;
  }

  async function expectRestored(config, ...flags) {
    const { stdout } = expectOk(await cli(['restore', nameOf(config), '--confirm', ...flags]));
    const { spec, metadata } = await cluster.find(config);
    expect(spec).toEqual(config.spec);
    expect(metadata.annotations).toEqual(config.metadata.annotations);
    expect(metadata.ownerReferences).toEqual(config.metadata.ownerReferences);
    return stdout;
  }

  let pool, current, old, large;
  beforeAll(async () => {
    await install.apply(await render({ mode: 'audit', platformUsers: ['platform'] }));
    const name = 'rendered-worker-current';
    pool = await cluster.create(o.pool('worker', { spec: name, status: name }));
    current = await inUse('current', files(29));
    old = await inUse('old', files(28));
    await cluster.create(o.rendered('rendered-worker-unused', pool, files(1)));
    await Promise.all([install.replica(), install.replica()]);
  });

  test('two replicas keep one copy of each referenced config, and none of the others', async () => {
    await eventually(archived).toEqual([current, old].map(nameOf));
    await eventually(() => metric('poolguard_archive_unarchived_configs')).toBe(0);
    expect(await copies()).toHaveLength(2);
    expect(await metric('poolguard_archive_failures_total')).toBe(0);
  });

  test('status counts what both replicas saw, and leaves out dry runs and its own probe', async () => {
    await eventually(status).toMatchObject({ exit: 0, guarding: true, mode: 'audit' });
    const bad = o.machineConfig('99-tool', o.withFiles(o.file('/usr/bin/tool')));
    for (const replica of install.endpoints.replicas) {
      while ((await replica.metric('poolguard_decisions_total', 'would-deny')) === 0) {
        install.endpoints.dropConnections();
        await cluster.remove(await cluster.create(bad));
      }
    }
    const seen = install.endpoints.replicas.map((each) =>
      each.metric('poolguard_decisions_total', 'would-deny'),
    );
    const count = (await Promise.all(seen)).reduce((a, b) => a + b);
    await cluster.probeDelete(current);
    await cluster.create(
      o.annotated(o.machineConfig('99-legacy'), { 'poolguard.dev/allow': 'machineconfig-invalid' }),
    );

    await eventually(status).toMatchObject({
      since: expect.any(String),
      decisions: [
        {
          rule: 'machineconfig-read-only-path',
          outcome: 'would-deny',
          user: 'admin',
          object: { name: '99-tool' },
          count,
        },
      ],
      overrides: [{ object: { name: '99-legacy' }, rules: ['machineconfig-invalid'], until: null }],
      archived: [current, old].map(nameOf),
      notChecked: [],
    });
    const probes = await cluster.kubectl('get', 'configmap', 'poolguard-status-probe');
    expect(probes.stderr).toContain('not found');
  });

  test("an override's warning and audit both name restore", async () => {
    await cluster.patch(old, {
      metadata: { annotations: { 'poolguard.dev/allow': 'rendered-config-in-use' } },
    });
    const { stderr } = expectOk(await cluster.kubectl('delete', 'mc', nameOf(old)));
    expect(stderr).toContain(`poolguard restore ${nameOf(old)}`);
    expect((await cli(['audit'])).stdout).toContain(`poolguard restore ${nameOf(old)}`);
  });

  test('a dump gives a config back, and a copy that was cut down is pointed out', async () => {
    const dump = scratch({ 'mc.yaml': [current, { ...old, spec: files(1) }] });
    const { stdout } = expectOk(await cli(['restore', nameOf(old), '--from', dump]));
    expect(stdout).toContain('the copy has 1 file where that config has 29');
    expect(stdout).not.toContain('hunter2');
    expect(await cluster.find(old)).toBeUndefined();
    await expectRestored(old, '--from', scratch({ 'mc.yaml': [current, old] }));
  });

  test('a config that is edited gets a new copy, and restore still offers the old one', async () => {
    const edited = await cluster.patch(await cluster.find(old), {
      spec: { kernelArguments: ['quiet'] },
    });
    const versions = async () => (await copies()).filter(({ config }) => config === nameOf(old));
    await eventually(versions).toMatchObject([
      { unreferencedSince: undefined },
      { unreferencedSince: expect.any(Date) },
    ]);
    await cluster.remove(edited);
    const plan = expectOk(await cli(['restore', nameOf(old)])).stdout;
    expect(plan).toMatch(/differs +kernelArguments/);
    await expectRestored(old, '--copy', /--copy (\w+)/.exec(plan)[1]);
  });

  test('a damaged copy is not restored, and is written again', async () => {
    const [{ name }] = (await copies()).find(({ config }) => config === nameOf(current)).secrets;
    const secret = await cluster.find(own('v1', 'Secret', name));
    // Stopped, so that restore comes to the damage first.
    for (const { child } of install.endpoints.replicas) child.kill('SIGSTOP');
    await cluster.remove(secret);
    await cluster.create({
      ...o.withMetadata(secret, { resourceVersion: undefined }),
      data: { 'config.json.gz': btoa('junk') },
    });
    const refused = await cli(['restore', nameOf(current), '--confirm']);
    for (const { child } of install.endpoints.replicas) child.kill('SIGCONT');
    expectOneLineFailure(refused, 'is damaged');

    await inUse('wakes-the-controller', files(2));
    await eventually(() => metric('poolguard_archive_failures_total', 'damaged')).toBeGreaterThan(
      0,
    );
    await eventually(async () => (await cluster.find(secret))?.data).toEqual(secret.data);
  });

  test('withdrawn rights lose nothing, change no verdict, and show in the metrics', async () => {
    await eventually(archived).toHaveLength(3);
    await eventually(() => metric('poolguard_archive_unarchived_configs')).toBe(0);
    const binding = own('rbac.authorization.k8s.io/v1', 'RoleBinding', 'poolguard-records');
    await cluster.remove(binding);
    await inUse('unarchived', files(3));
    await eventually(() => metric('poolguard_archive_failures_total', 'forbidden')).toBeGreaterThan(
      0,
    );
    // A replica also counts the other's copies, if it lost its rights before it had read them back.
    await eventually(() => metric('poolguard_archive_unarchived_configs')).toBeGreaterThan(0);
    const { stderr } = expectOk(
      await cluster.kubectl('delete', 'mc', nameOf(current), '--dry-run=server'),
    );
    expect(stderr).toContain('[rendered-config-in-use] would be denied');
    expect(await archived()).toHaveLength(3);
    await cluster.create(o.machineConfig('99-late', o.withFiles(o.file('/usr/bin/late'))));
    await eventually(() => metric('poolguard_decision_record_failures_total')).toBeGreaterThan(0);

    await cluster.create(
      install.objects.find(
        (each) => each.kind === binding.kind && nameOf(each) === nameOf(binding),
      ),
    );
    await cluster.remove(o.node('wakes-the-controller'));
    await eventually(archived).toHaveLength(4);
    // A replica that is told to stop stores what it could not before.
    await Promise.all(install.endpoints.replicas.splice(0).map((each) => each.stop('SIGTERM')));
    expect(
      (await readHistory(cluster.plane.api, 'poolguard')).history.decisions[0].object.name,
    ).toBe('99-late');
    await install.replica();
  });

  test('a copy that a full quota and then a kill cut short is refused, and later finished', async () => {
    // The quota has room for the first of the copy's two Secrets. No controller runs to fill in its status.
    const quota = await cluster.create({
      ...own('v1', 'ResourceQuota', 'tight'),
      spec: { hard: { secrets: '1' } },
    });
    await cluster.call(
      'PATCH',
      quota,
      { status: { hard: { secrets: '1' }, used: { secrets: '0' } } },
      '/status',
    );
    large = await inUse('large', randomFile());
    await eventually(() => metric('poolguard_archive_failures_total', 'quota')).toBeGreaterThan(0);
    await eventually(copies).toContainEqual(
      expect.objectContaining({ config: nameOf(large), complete: false }),
    );
    expect(await status()).toMatchObject({
      guarding: true,
      archived: expect.not.arrayContaining([nameOf(large)]),
    });
    await install.stopAll();
    expectOneLineFailure(await cli(['restore', nameOf(large)]), 'some of its Secrets are missing');

    await cluster.remove(quota);
    await install.replica(
      '--archive-keep-days=0',
      '--archive-max-mib=2',
      '--mode=enforce',
      ...allOff,
    );
    await eventually(archived).toContain(nameOf(large));
    expect(await metric('poolguard_archive_failures_total', 'incomplete')).toBeGreaterThan(0);
  });

  test('a copy goes when its days are up, but not that of a lost config that is still needed', async () => {
    await cluster.remove(old);
    await eventually(archived).not.toContain('rendered-worker-wakes-the-controller');
    expect(await archived()).toContain(nameOf(old));
  });

  test('a full archive drops no copy of a referenced config, and shows in the metrics', async () => {
    const before = await archived();
    await inUse('too-large', randomFile());
    await eventually(() => metric('poolguard_archive_failures_total', 'full')).toBeGreaterThan(0);
    expect(await metric('poolguard_archive_unarchived_configs')).toBe(1);
    expect(await archived()).toEqual(before);
  });

  test('the probe is answered in enforce mode, with every rule off, and for a platform user', async () => {
    const platform = cluster.plane.writeKubeconfig({
      token: cluster.plane.adminToken,
      as: 'platform',
    });
    expectOk(
      await cluster.kubectl(
        'create',
        'clusterrolebinding',
        'platform',
        '--clusterrole=cluster-admin',
        '--user=platform',
      ),
    );
    await eventually(() => status(platform)).toMatchObject({
      guarding: true,
      mode: 'enforce',
      relaxed: expect.arrayContaining(['rendered-config-in-use']),
      since: expect.any(String),
    });
  });

  test("the dashboard's queries use only metrics and labels that are exported", async () => {
    const exported = await (await install.endpoints.replicas[0].get('/metrics')).text();
    const { panels } = JSON.parse(readFileSync('deploy/chart/files/dashboard.json', 'utf8'));
    for (const { expr } of panels.flatMap(({ targets }) => targets)) {
      const [, name, matchers = ''] = /\b((?:poolguard|process)_\w+)(?:\{(.*?)\})?/.exec(expr);
      const series = exported.split('\n').find((line) => line.split(/[{ ]/)[0] === name);
      expect(series, expr).toBeDefined();
      const labels =
        `${matchers.replace(/".*?"/g, '')} ${/by \((.*?)\)/.exec(expr)?.[1] ?? ''}`.match(/\w+/g);
      // Prometheus adds these two.
      for (const label of (labels ?? []).filter((each) => !['job', 'pod'].includes(each))) {
        expect(series, expr).toMatch(new RegExp(`[{,]${label}=`));
      }
    }
  });

  test('status shows a caBundle that is wrong in one entry alone', async () => {
    const [replica] = install.endpoints.replicas;
    const { webhooks } = await cluster.find(VALIDATING);
    // Or it would put the bundle right.
    await replica.stop();
    await cluster.patch(VALIDATING, [
      {
        op: 'add',
        path: '/webhooks/0/clientConfig/caBundle',
        value: btoa(cluster.plane.authority.cert),
      },
    ]);
    expect(await status()).toMatchObject({
      exit: 1,
      guarding: false,
      cause: expect.stringContaining('differ in their caBundle'),
    });
    await cluster.patch(VALIDATING, { webhooks: webhooks.slice(0, -1) });
    expect((await status()).cause).toContain(`lost its entry ${webhooks.at(-1).name}`);
    await cluster.patch(VALIDATING, { webhooks });
  });

  test('with poolguard dead, status says so, and restore brings back identical configs', async () => {
    await install.stopAll();
    expect(await status()).toMatchObject({
      exit: 1,
      guarding: false,
      cause: expect.stringContaining('without an answer'),
      decisions: expect.arrayContaining([
        expect.objectContaining({ rule: 'machineconfig-read-only-path' }),
      ]),
    });
    await cluster.remove(large);
    await expectRestored(large);
    expect(await expectRestored(old)).toMatch(
      /Compared with rendered-worker-current.*\n +not in the copy +file \/etc\/28\n[^]*Created/,
    );
  });

  test('restore works after the CRD was deleted and installed again', async () => {
    const definition = crds().find((crd) => nameOf(crd) === `machineconfigs.${o.MCO}`);
    expectOk(await cluster.kubectl('delete', 'crd', nameOf(definition)));
    expectOneLineFailure(await cli(['restore', nameOf(current)]), 'no MachineConfig CRD');
    expect((await cli(['audit'])).stdout).toContain('The MachineConfig CRD is gone too');
    await installCrds(cluster.plane.api, [definition]);
    await expectRestored(current);
  });

  test('status shows the off switch, and what a user with few rights cannot see', async () => {
    await cluster.remove(ofKind(install.objects, VALIDATING.kind));
    expect(await cli(['status'])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^Not guarding: .* switched off/),
    });
    expectOk(await cluster.kubectl('create', 'serviceaccount', 'nobody'));
    expect(await status(await install.kubeconfigOf('nobody', 'default'))).toMatchObject({
      exit: 2,
      guarding: null,
      archived: null,
      notChecked: expect.arrayContaining([expect.stringMatching(/^the archive: .*403/)]),
    });
  });
});
