import { expect, test } from 'vitest';
import { auditOf, testAudits } from '../support/audit.ts';
import * as o from '../support/objects.ts';
import { planOf } from '../support/plans.ts';
import { budget, NEW, OLD, pod, since, worker, workerPool } from '../support/rollouts.ts';

const operator = (...conditions) => ({
  apiVersion: 'config.openshift.io/v1',
  kind: 'ClusterOperator',
  metadata: { name: 'machine-config' },
  status: { conditions },
});
const refuses = (reason) => operator(since(9, 'Upgradeable', 'False', 'mend it first', reason));
const singleNode = {
  apiVersion: 'config.openshift.io/v1',
  kind: 'Infrastructure',
  metadata: { name: 'cluster' },
  status: { controlPlaneTopology: 'SingleReplica' },
};
const healthy = [o.clusterVersion('4.21.3'), operator(), workerPool(), worker('a'), worker('b')];
const wasm = o.machineConfig('50-wasm', { ...o.ignition(), extensions: ['wasm'] });
const counts = (expectedPods, desiredHealthy) => ({
  expectedPods,
  desiredHealthy,
  currentHealthy: desiredHealthy,
});
const withBudget = (spec, status) => [pod('db', 'a'), budget('db', { spec, status })];
const BLOCKED = ['error upgrade-blocked worker'];
const DRAIN = ['warning drain-blocked db'];

testAudits(
  [
    { name: 'a healthy cluster', add: [], finds: [], ready: true },
    {
      name: 'an operator that has failed',
      add: [operator(since(200, 'Degraded', 'True', 'no daemon set'))],
      finds: ['error pool-stalled machine-config'],
      says: ['Degraded=True', 'no daemon set'],
    },
    {
      name: 'one that has just failed',
      add: [operator(since(2, 'Available', 'False'))],
      finds: [],
      ready: true,
    },
    { name: 'pools that cannot be read', add: [], unreadable: ['MachineConfigPool'], finds: [] },
    ...[
      [600, DRAIN],
      [5, []],
    ].map(([minutes, finds]) => ({
      name: `a budget that has lacked a pod for ${minutes} minutes`,
      add: withBudget(
        {},
        { ...counts(2, 1), conditions: [since(minutes, 'DisruptionAllowed', 'False')] },
      ),
      finds,
      ready: finds.length === 0,
    })),
    {
      name: 'a virtual machine that will migrate',
      add: [pod('vm', 'a'), budget('kubevirt-disruption-budget-x', { app: 'vm' })],
      finds: [],
      ready: true,
    },
    {
      name: 'content that the release drops',
      add: [wasm],
      finds: ['error upgrade-blocked 50-wasm'],
      says: ['wasm', '4.22'],
    },
    { name: 'the same within the release', add: [wasm], upgradeTo: '4.21', finds: [], ready: true },
    {
      name: 'a paused pool',
      add: [workerPool({ spec: { paused: true } })],
      finds: BLOCKED,
      says: ['stay on the old release'],
    },
    {
      name: 'paused masters',
      add: [{ ...o.pool('master'), spec: { paused: true } }],
      finds: ['error upgrade-blocked master'],
      says: ['cannot finish without it'],
    },
    {
      name: "a degraded pool, which is also MCO's reason",
      add: [workerPool({ conditions: [since(9, 'Degraded')] }), refuses('DegradedPool')],
      finds: ['error pool-stalled worker'],
      says: ['[upgrade-blocked] No upgrade can finish'],
    },
    {
      name: 'a pool that is degraded by its node',
      add: [worker('a', { state: 'Degraded', reason: 'new trouble' })],
      finds: ['error node-degraded a'],
      says: ['[upgrade-blocked] No upgrade can finish'],
    },
    {
      name: 'a degraded pool that no other rule explains',
      add: [workerPool({ conditions: [since(9, 'Degraded')] })],
      actions: [['pool-stalled', 'off']],
      finds: BLOCKED,
    },
    {
      name: 'a paused pool with a change waiting',
      add: [
        workerPool({ target: NEW, spec: { paused: true } }),
        o.rendered(NEW, undefined, o.withFiles(o.file('/etc/chrony.conf'))),
      ],
      finds: BLOCKED,
      says: ['stay on the old release', 'Unpausing reboots 2 nodes'],
    },
    {
      name: 'a cordon that uses up the budget',
      add: [worker('a', { cordoned: 90 })],
      finds: BLOCKED,
      says: ['oc adm uncordon a'],
    },
    {
      name: "MCO's own refusal",
      add: [refuses('ClusterOnCgroupV1')],
      finds: ['error upgrade-blocked machine-config'],
      says: ['ClusterOnCgroupV1', 'mend it first'],
    },
    {
      name: 'which lets a patch release through',
      add: [refuses('X')],
      upgradeTo: '4.21.9',
      finds: ['warning upgrade-blocked machine-config'],
      ready: true,
    },
    {
      name: 'a budget that needs every pod',
      add: withBudget(),
      finds: DRAIN,
      says: ['Node a would never finish'],
    },
    {
      name: 'a pinned OS image',
      add: [o.machineConfig('50-os', { osImageURL: 'registry.example/os:1' })],
      finds: ['warning machineconfig-suspect 50-os'],
      ready: true,
    },
    {
      name: 'a percentage that rounds up to every pod',
      add: withBudget({ minAvailable: '90%' }, counts(3, 3)),
      finds: DRAIN,
    },
    {
      name: 'a budget that is used up for now',
      add: withBudget({ minAvailable: 2 }, counts(3, 2)),
      finds: [],
      ready: true,
    },
    {
      name: 'a budget whose pods a dump lacks',
      add: [budget('db')],
      source: 'dump',
      finds: DRAIN,
      says: ['were not collected'],
    },
    {
      name: 'a cluster that never drains',
      add: [...withBudget(), singleNode],
      finds: [],
      ready: true,
    },
    {
      name: 'a budget among many nodes',
      add: [...withBudget(), ...Array.from({ length: 150 }, (_, index) => worker(`n${index}`))],
      finds: DRAIN,
    },
  ].map(({ add, ...row }) => ({
    upgradeTo: '4.22',
    ready: false,
    cluster: [...healthy, ...add],
    ...row,
  })),
);

test('without --upgrade-to, none of that is a finding', async () => {
  const cluster = [...healthy, wasm, refuses('X'), ...withBudget()];
  expect(await auditOf({ cluster })).toMatchObject({ summary: [], upgrade: undefined });
});

test('no pod is read where no budget could block', async () => {
  const cluster = [...healthy, ...withBudget({ minAvailable: 2 }, counts(3, 2))];
  const { reads } = await auditOf({ cluster, upgradeTo: '4.22' });
  expect(reads.map(({ kind }) => kind)).not.toContain('Pod');
});

test('a release that is older, or not known, is not judged in silence', async () => {
  await expect(auditOf({ cluster: healthy, upgradeTo: '4.19' })).rejects.toThrow('cannot go back');
  const { report } = await auditOf({ cluster: healthy, upgradeTo: '5.9' });
  expect(report.notChecked.join()).toContain('does not know what 5.9 refuses');
});

test.each([
  ['a reboot', '/etc/chrony.conf', [], ['warning drain-blocked']],
  ['a change that drains nothing', '/var/lib/kubelet/config.json', [], []],
  [
    'a reboot that also relaxes the budget',
    '/etc/chrony.conf',
    [budget('db', { spec: { minAvailable: 0 } })],
    [],
  ],
])('the plan of %s', async (_what, path, also, expected) => {
  const { report } = await planOf({
    cluster: [healthy, o.rendered(OLD), o.machineConfig('00-worker', o.ignition()), withBudget()],
    apply: [o.machineConfig('50-a', o.withFiles(o.file(path))), also],
  });
  const found = report.findings.filter(({ rule }) => rule !== 'pool-rollout');
  expect(found.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual(expected);
});
