import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { auditOf, testAudits } from '../support/audit.ts';
import * as o from '../support/objects.ts';
import { ago, NEW, OLD, since, updatingNode, worker, workerPool } from '../support/rollouts.ts';

const nodePool = (conditions, spec, config = []) =>
  o.nodePool('edge', config, { spec, status: { version: '4.19.1', conditions } });
const degraded = (name, reason, fields) =>
  updatingNode(name, { state: 'Degraded', reason, ...fields });
const HOSTED = { config: '7d1f40ac', desiredConfig: '0b55c1de' };
const READ_ONLY = 'open /usr/bin/.tool4711: read-only file system';
const writing = (name, path) => o.machineConfig(name, o.withFiles(o.file(path)));
const failedInPlace = (message) =>
  nodePool([since(9, 'UpdatingConfig', 'False', message, 'InplaceUpgradeFailed')]);

describe('a degraded node', () =>
  testAudits(
    [
      {
        name: 'on the old OS image',
        cluster: [degraded('a', 'expected target osImageURL "b"')],
        says: ['Fix that first. From 4.14', 'touch /run/machine-config-daemon-force'],
      },
      {
        name: 'without its kernel arguments',
        cluster: [
          degraded('a', 'unexpected on-disk state: missing expected kernel arguments: [nosmt]'),
        ],
        says: ['kernel arguments were not applied', '[nosmt]'],
        omits: ['a file was changed', 'daemon-force'],
      },
      {
        name: 'with a path that cannot be written',
        cluster: [degraded('a', 'mkdir /etc/a: not a directory')],
        says: [`desiredConfig=${OLD}`],
        omits: ['state=Done'],
      },
      {
        name: 'in a hosted cluster',
        cluster: [
          degraded(
            'a',
            'the update is not reconcilable: ignition disks section contains changes',
            HOSTED,
          ),
        ],
        says: ['ConfigMap', 'desiredConfig=7d1f40ac', 'state=Done', 'oc adm uncordon a'],
        omits: ['oc get mc'],
      },
      {
        name: 'and others with its cause',
        cluster: ['a', 'b'].map((name, index) =>
          degraded(name, `open /usr/bin/.x${index}7: read-only file system`),
        ),
        says: ['2 Nodes (a, b)'],
      },
      {
        name: 'and others that run another config',
        cluster: [degraded('a', READ_ONLY), degraded('b', READ_ONLY, { config: NEW })],
        says: ['use the currentConfig of each'],
      },
      {
        name: 'that is NotReady',
        cluster: [degraded('a', 'new trouble', { down: 5 })],
        says: [`ssh core@a sudo "sh -c 'tail`],
        omits: ['oc debug'],
      },
      {
        name: 'beside a Ready one with its cause',
        cluster: [degraded('a', 'new trouble', { down: 5 }), degraded('b', 'new trouble')],
        says: ['oc debug -q node/b'],
      },
      ...[
        ['/usr/bin/tool', READ_ONLY],
        ['/usr/share/new/tool', 'mkdir /usr/share/new: read-only file system'],
      ].map(([path, reason]) => ({
        name: `and the MachineConfig that writes ${path}`,
        cluster: [workerPool(), degraded('a', reason), writing('99-tool', path)],
        finds: ['error node-degraded a', 'error machineconfig-read-only-path 99-tool'],
        says: ['oc delete mc 99-tool', 'desiredConfig='],
      })),
      {
        name: 'and a MachineConfig with another read-only path',
        cluster: [workerPool(), degraded('a', READ_ONLY), writing('99-other', '/usr/bin/to')],
        finds: ['error node-degraded a', 'error machineconfig-read-only-path 99-other'],
        omits: ['oc delete mc 99-other'],
      },
      {
        name: 'and the NodePool that names it',
        cluster: [degraded('a', READ_ONLY, HOSTED), failedInPlace('Node a in nodepool degraded')],
        finds: ['error node-degraded a', 'warning nodepool-degraded edge'],
      },
    ].map((row) => ({ finds: ['error node-degraded a'], ...row })),
  ));

describe('a NodePool', () => {
  const STALLED = ['error nodepool-stalled edge'];
  const invalid = (message) =>
    since(30, 'ValidMachineConfig', 'False', message, 'ValidationFailed');
  const unready = (minutes) => since(minutes, 'AllMachinesReady', 'False', 'no capacity');
  const [source, edited] = [250, 500].map((pods) => o.payload('kubelet', o.kubeletPayload(pods)));
  const wedged = nodePool(
    [invalid('ConfigMap "kubelet-edge" is invalid: field is immutable when `immutable` is set')],
    {},
    ['kubelet'],
  );
  testAudits([
    { name: 'at rest', cluster: [nodePool([since(900, 'Ready')])], finds: [], state: 'up to date' },
    {
      name: 'in mid-update',
      cluster: [nodePool([since(70, 'UpdatingConfig'), unready(70)])],
      finds: [],
      state: 'updating',
    },
    { name: 'scaled to zero', cluster: [nodePool([unready(900)], { replicas: 0 })], finds: [] },
    {
      name: 'whose new machines fail',
      cluster: [
        nodePool([
          since(70, 'UpdatingConfig'),
          { ...unready(70), reason: 'InstanceProvisionFailed' },
        ]),
      ],
      finds: ['warning nodepool-stalled edge'],
      says: ['no capacity'],
    },
    {
      name: 'whose config is refused',
      cluster: [nodePool([invalid('no such kind')])],
      finds: STALLED,
      says: ['HyperShift says: no such kind'],
      state: 'stuck',
    },
    {
      name: 'that is being deleted',
      cluster: [o.withMetadata(nodePool([invalid('bad')]), { deletionTimestamp: ago(5) })],
      finds: ['warning nodepool-stalled edge'],
      says: ['bad', 'It is being deleted'],
      state: 'deleting',
    },
    {
      name: 'with one error in two conditions',
      cluster: [nodePool([invalid('bad'), since(9, 'ValidGeneratedPayload', 'False', 'bad')])],
      finds: STALLED,
    },
    {
      name: 'whose payload fails with no status',
      cluster: [nodePool([since(1, 'ValidGeneratedPayload', '', 'bad', 'InvalidConfig')])],
      finds: STALLED,
    },
    {
      name: 'in a cluster that is starting',
      cluster: [
        nodePool([since(1, 'ValidMachineConfig', 'False', 'expected 3 core ignition configs')]),
      ],
      finds: ['warning nodepool-stalled edge'],
    },
    {
      name: 'that updates for too long',
      cluster: [nodePool([since(300, 'UpdatingVersion'), unready(290)])],
      finds: STALLED,
      says: ['2 nodes for 5 h', 'no capacity'],
    },
    {
      name: 'that is paused',
      cluster: [nodePool([since(300, 'UpdatingConfig')], { pausedUntil: 'true' })],
      finds: ['warning pool-paused edge'],
      state: 'paused',
    },
    {
      name: 'on an immutable mirror',
      cluster: [wedged, edited, o.mirror(source, wedged)],
      finds: ['error immutable-mirror kubelet'],
      state: 'stuck',
    },
    {
      name: 'on an immutable mirror, before its conditions say so',
      cluster: [nodePool([since(900, 'Ready')], {}, ['kubelet']), edited, o.mirror(source, wedged)],
      finds: ['error immutable-mirror kubelet'],
      state: 'stuck',
    },
    {
      name: 'without its ConfigMap',
      cluster: [nodePool([invalid('ConfigMap "gone" not found')], {}, ['gone'])],
      finds: STALLED,
      says: ['Create it'],
    },
    {
      name: 'whose node cannot be updated in place',
      cluster: [
        nodePool([
          since(
            9,
            'UpdatingConfig',
            'False',
            'Node w1 in nodepool degraded: the update is not reconcilable: disks',
            'InplaceUpgradeFailed',
          ),
        ]),
      ],
      finds: ['warning nodepool-degraded edge'],
      says: ['only at install', "NodePool's ConfigMap", '$(oc get node w1', 'state=Done'],
      state: 'stuck',
    },
  ]);
});

test('whatever a pool, a NodePool or a Node reports as failed has a finding', async () => {
  const words = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom(
      '',
      'failed to drain node',
      `"${NEW}" not found`,
      '"rendered-worker-0" not found',
      'ignoring MC',
      'not reconcilable',
    ),
  );
  const minutes = fc.integer({ min: 0, max: 9000 });
  const condition = (pairs, age = minutes) =>
    fc
      .tuple(fc.constantFrom(...pairs), age, words)
      .map(([[type, status, reason], ago, message]) => since(ago, type, status, message, reason));
  const lasting = fc.integer({ min: 60, max: 9000 });
  const each = (status, ...types) => types.map((type) => [type, status]);

  // Each of these gives the objects that differ from a healthy cluster's, and who has failed.
  const failures = fc.oneof(
    fc
      .tuple(
        condition(
          each(
            'True',
            'Degraded',
            'NodeDegraded',
            'RenderDegraded',
            'ImageBuildDegraded',
            'PinnedImageSetsDegraded',
            'BuildFailed',
            'FutureDegraded',
          ),
        ),
        fc.constantFrom(OLD, NEW),
        fc.boolean(),
        fc.constantFrom(undefined, undefined, ago(5)),
      )
      .map(([failed, target, paused, deletionTimestamp]) => [
        o.withMetadata(workerPool({ target, spec: { paused }, conditions: [failed] }), {
          deletionTimestamp,
        }),
        /-stalled worker/,
      ]),
    fc
      .oneof(
        condition([
          ...each(
            'False',
            'ValidMachineConfig',
            'ValidTuningConfig',
            'ValidGeneratedPayload',
            'ValidReleaseImage',
            'ValidPlatformImage',
          ),
          ['UpdateManagementEnabled', 'False', 'ValidationFailed'],
          ['UpdatingVersion', 'False', 'InplaceUpgradeFailed'],
          ['performance.operator.openshift.io/Degraded', 'True'],
        ]),
        condition(
          each('False', 'Ready', 'AllMachinesReady', 'AllNodesHealthy', 'ReachedIgnitionEndpoint'),
          lasting,
        ),
      )
      .map((failed) => [nodePool([failed]), / edge/]),
    fc
      .tuple(
        fc.constantFrom('Degraded', 'Unreconcilable'),
        words,
        fc.constantFrom({}, HOSTED, { desiredConfig: OLD }, { cordoned: 1 }),
      )
      .map(([state, reason, fields]) => [degraded('sick', reason, { state, ...fields }), /error/]),
    fc
      .tuple(
        condition(
          [
            ...each('True', 'DiskPressure', 'MemoryPressure', 'PIDPressure', 'NetworkUnavailable'),
            ...each('False', 'Ready'),
            ...each('Unknown', 'Ready'),
          ],
          lasting,
        ),
        fc.constantFrom(worker, updatingNode),
      )
      .map(([failed, build]) => [{ ...build('sick'), status: { conditions: [failed] } }, /./]),
  );

  await fc.assert(
    fc.asyncProperty(
      failures,
      fc.constantFrom(1, 2, '50%'),
      async ([failed, finding], maxUnavailable) => {
        const healthy = [
          workerPool({ spec: { maxUnavailable } }),
          worker('a'),
          worker('b'),
          nodePool([]),
        ];
        const { report, summary, text } = await auditOf({ cluster: [...healthy, failed] });
        expect([...report.failures]).toEqual([]);
        expect(summary.join()).toMatch(finding);
        expect(text).toContain(failed.metadata.name);
      },
    ),
    { seed: 12_0419, numRuns: 400 },
  );
});

test('a rule that throws fails the audit, and an upgrade is then not ready', async () => {
  const broken = { id: 'broken', action: 'deny', audit: () => Promise.reject(new Error('oops')) };
  const { report, upgrade } = await auditOf({
    cluster: [worker('a')],
    rules: [broken],
    upgradeTo: '4.20',
  });
  expect([...report.failures]).toEqual([expect.stringContaining('the rule broken failed')]);
  expect(upgrade.ready).toBe(false);
});
