import * as p from '../../support/pool-objects.ts';

const pools = ['master', 'worker', 'infra', 'gpu'].map((name) => p.pool(name));
const relabel = (verdict, from, to, ...says) => ({
  verdict,
  name: `[${from.join()}] to [${to.join()}]`,
  cluster: [...pools, p.pool('edge')],
  update: [p.node('n', from), p.node('n', to)],
  says,
});
const matching = (role) => ({ nodeSelector: { matchLabels: p.roleLabels(role) } });
const infraNodes = ['a', 'b'].map((name) => p.node(name, ['worker', 'infra']));
const windows = { 'kubernetes.io/os': 'windows' };

export const cases = [
  relabel('warned', ['infra'], ['infra', 'gpu'], '2 custom pools (gpu, infra)', 'oc label node n'),
  relabel('warned', ['master', 'infra'], ['master', 'infra', 'gpu']),
  relabel('warned', ['worker'], [], 'no pool'),
  relabel('warned', ['worker'], ['wroker']),
  relabel('warned', ['master'], ['master', 'infra'], 'stays in the master pool'),
  relabel('warned', ['master', 'worker'], ['worker'], 'leave the master pool'),
  relabel('allowed', ['worker'], ['worker', 'infra']),
  relabel('allowed', ['worker', 'infra'], ['infra']),
  relabel('allowed', ['infra'], ['gpu']),
  relabel('allowed', ['master'], ['master', 'worker']),
  relabel('allowed', ['infra', 'gpu'], ['gpu']),
  relabel('allowed', ['infra', 'gpu', 'edge'], ['infra', 'gpu']),
  relabel('allowed', ['infra'], ['infra', 'no-pool-selects-this']),
  {
    verdict: 'allowed',
    name: 'a Windows node loses its role',
    cluster: pools,
    update: [p.node('n', ['worker'], 4, windows), p.node('n', [], 4, windows)],
  },
  {
    verdict: 'warned',
    name: "a new pool selects another's nodes",
    cluster: [...pools, ...infraNodes],
    create: p.pool('edge', matching('worker')),
    says: ['2 Nodes (a, b) would be in 2 custom pools (edge, infra)'],
  },
  {
    verdict: 'allowed',
    name: 'a new pool takes workers',
    cluster: infraNodes,
    create: p.pool('infra'),
  },
  {
    verdict: 'warned',
    name: 'a pool lets go of a node that has no other role',
    cluster: [p.node('n', ['infra'])],
    update: [p.pool('infra'), p.pool('infra', { nodeSelector: {} })],
    says: ['Node n would be in no pool', 'Change the nodeSelector'],
  },
  {
    verdict: 'allowed',
    name: 'a pool lets go of workers',
    cluster: infraNodes,
    update: [p.pool('infra'), p.pool('infra', matching('other'))],
  },
  {
    verdict: 'warned',
    name: 'the master pool lets go of schedulable masters',
    cluster: [p.node('m', ['master', 'worker'])],
    update: [p.pool('master'), p.pool('master', matching('other'))],
  },
  {
    verdict: 'allowed',
    name: 'a pool that shares a node is paused',
    cluster: [p.pool('gpu'), p.node('n', ['infra', 'gpu'])],
    update: [p.pool('infra'), p.pool('infra', { paused: true })],
  },
  {
    verdict: 'warned',
    name: 'pools cannot be read',
    unreadable: ['MachineConfigPool'],
    update: [p.node('n', ['worker']), p.node('n', ['infra'])],
    cannotTell: true,
  },
];
