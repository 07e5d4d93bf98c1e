import * as o from '../../support/objects.ts';

const NAME = 'rendered-infra-1a2b3c';
const OTHER = 'rendered-infra-9f8e7d';
const config = o.rendered(NAME);
const workerConfig = o.rendered('rendered-worker-1a2b3c');

const held = (name, holder, ...says) => ({
  name,
  cluster: [holder],
  delete: config,
  verdict: 'denied',
  says,
});
const free = (name, ...cluster) => ({ name, cluster, delete: config, verdict: 'allowed' });
const infra = o.pool('infra', { spec: OTHER, status: OTHER });

export const cases = [
  held("a Node's currentConfig", o.node('a', { currentConfig: NAME }), 'Node a: currentConfig'),
  held("a Node's desiredConfig", o.node('a', { desiredConfig: NAME }), 'Node a: desiredConfig'),
  held('both of them', o.settledNode('a', NAME), 'Node a: currentConfig, desiredConfig'),
  held(
    'a pending firstPivotConfig',
    o.node('a', { firstPivotConfig: NAME }),
    'Node a: firstPivotConfig',
  ),
  held(
    "a pool's spec",
    o.pool('infra', { spec: NAME }),
    'MachineConfigPool infra: spec.configuration.name',
  ),
  held(
    "a pool's status",
    o.pool('infra', { status: NAME }),
    'MachineConfigPool infra: status.configuration.name',
  ),
  held(
    'a build with no condition',
    o.build('b', NAME),
    'MachineOSBuild b: spec.machineConfig.name',
  ),
  held('a running build', o.build('b', NAME, { conditions: ['Building'] }), 'MachineOSBuild b'),
  {
    name: 'a held config of any name',
    cluster: [o.node('a', { currentConfig: 'restored-by-hand' })],
    delete: o.rendered('restored-by-hand'),
    verdict: 'denied',
  },
  {
    ...held('the garbage collector', o.settledNode('a', NAME)),
    user: { username: 'system:serviceaccount:kube-system:generic-garbage-collector', groups: [] },
  },
  {
    ...held('the platform', o.settledNode('a', NAME)),
    user: { username: 'system:node:a', groups: ['system:nodes'] },
  },

  free('nothing names it', infra, o.settledNode('a', OTHER)),
  free('a name that only starts the same', o.settledNode('a', `${NAME}0`)),
  free(
    'drain annotations',
    o.node('a', { desiredDrain: `drain-${NAME}`, lastAppliedDrain: `uncordon-${NAME}` }),
  ),
  free('a reason that quotes it', o.node('a', { state: 'Degraded', reason: NAME })),
  free(
    'a firstPivotConfig that has done its job',
    o.node('a', { firstPivotConfig: NAME, customPoolLabelsApplied: '' }),
  ),
  ...['Succeeded', 'Failed', 'Interrupted'].map((type) =>
    free(`a build that ${type}`, o.build('b', NAME, { conditions: [type] })),
  ),
  free('configuration.source', {
    ...infra,
    spec: { configuration: { name: OTHER, source: [{ name: NAME }] } },
  }),
  free(
    "a terminating pool's own references",
    o.terminating(o.pool('infra', { spec: NAME, status: NAME })),
  ),
  free('an orphaned MachineConfigNode', o.machineConfigNode('gone', NAME)),
  {
    name: "a worker's firstPivotConfig",
    cluster: [o.node('a', { firstPivotConfig: workerConfig.metadata.name })],
    delete: workerConfig,
    verdict: 'allowed',
  },
  {
    name: 'a placeholder',
    cluster: [o.node('a'), o.machineConfigNode('a', 'not-yet-set')],
    delete: o.rendered('not-yet-set'),
    verdict: 'allowed',
  },
  {
    ...free(
      'only the MachineConfigNode of a Node',
      o.settledNode('a', OTHER),
      o.machineConfigNode('a', NAME),
    ),
    verdict: 'warned',
    says: ['MachineConfigNode a'],
  },

  ...['Node', 'MachineConfigPool', 'MachineOSBuild'].map((kind) => ({
    ...free(`${kind}s are unreadable`),
    unreadable: [kind],
    verdict: 'denied',
    cannotTell: true,
  })),
  {
    ...held('a holder is known, and builds are unreadable', o.settledNode('a', NAME), 'Node a'),
    unreadable: ['MachineOSBuild'],
  },
  {
    ...free('MachineConfigNodes are unreadable'),
    unreadable: ['MachineConfigNode'],
    verdict: 'warned',
    cannotTell: true,
  },
  {
    name: 'an input config, while Nodes are unreadable',
    unreadable: ['Node'],
    delete: o.machineConfig('99-bad'),
    verdict: 'warned',
    cannotTell: true,
  },
];
