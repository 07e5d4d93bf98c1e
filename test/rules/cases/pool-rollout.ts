import * as o from '../../support/objects.ts';
import * as p from '../../support/pools.ts';
import { MCO_CONTROLLER } from '../../support/principles.ts';

const on = (version, ...objects) => [o.clusterVersion(version), ...objects.flat()];
const workers = (fields) => p.runningPool('worker', 3, fields);
const cluster = (...more) => on('4.20.1', workers(), ...more);
const chrony = o.machineConfig('50-chrony', o.withFiles(o.file('/etc/chrony.conf')));
const key = o.machineConfig('99-ssh', p.sshKeys('hunter2'));
const policy = (...types) =>
  p.disruptionPolicy({
    files: [{ path: '/etc/chrony.conf', actions: types.map((type) => ({ type })) }],
  });
const maxPods = (kubeletConfig) => p.forPool('worker', 'KubeletConfig', { kubeletConfig });

/** The pool has rendered 50-chrony, and `taken` of its two nodes have been told to take it. */
const pending = (taken) => {
  const [pool, ...rest] = p.runningPool('worker', 0, { spec: 'rendered-worker-2', paused: true });
  const next = o.withFiles(p.text('/etc/base', 'base'), o.file('/etc/chrony.conf'));
  const nodes = [0, 1].map((n) =>
    p.withRoles(o.settledNode(`worker-${n}`, `rendered-worker-${n < taken ? 2 : 1}`), 'worker'),
  );
  return {
    pool,
    rest: on('4.20.1', rest, nodes, o.rendered('rendered-worker-2', undefined, next)),
  };
};
const [none, one] = [pending(0), pending(1)];

/** The pool has rendered a KubeletConfig's edit, and its nodes still run the kubelet.conf `taken`. */
const kubeletPending = (taken) => {
  const conf = (settings) =>
    p.text('/etc/kubernetes/kubelet.conf', JSON.stringify({ clusterDomain: 'a', ...settings }));
  const [pool, , ...rest] = workers({ spec: 'rendered-worker-2', paused: true });
  return on(
    '4.20.1',
    pool,
    rest,
    o.rendered(
      'rendered-worker-1',
      undefined,
      o.withFiles(p.text('/etc/base', 'base'), conf(taken)),
    ),
    o.machineConfig('99-worker-generated-kubelet', o.withFiles(conf({ maxPods: 600 }))),
  );
};
const editBack = [maxPods({ maxPods: 600 }), maxPods({ maxPods: 500 })];

const mover = p.withRoles(o.settledNode('mover', 'rendered-worker-1'), 'worker');
const moved = p.withRoles(mover, 'worker', 'infra');
const infraOnly = o.machineConfig('50-infra', { kernelArguments: ['a=hunter2'] }, 'infra');

const warned = (name, write, ...says) => ({ verdict: 'warned', name, says, ...write });
const allowed = (name, write) => ({ verdict: 'allowed', name, ...write });

export const cases = [
  warned(
    'a new file',
    { cluster: cluster(), create: chrony },
    'This reboots 3 nodes of pool worker, 1 at a time, because "/etc/chrony.conf" is added.',
    'poolguard plan',
  ),
  warned('its delete', { cluster: cluster(), delete: chrony }, 'is removed', '--delete'),
  allowed('re-applying it', { cluster: cluster(), update: [chrony, { ...chrony }] }),
  allowed('an SSH key', { cluster: cluster(), create: key }),
  allowed('a file that a later config overrides', {
    cluster: cluster(chrony),
    create: o.machineConfig('100-chrony', o.withFiles(p.text('/etc/chrony.conf', 'other'))),
  }),
  warned(
    'a kernel argument, in each pool that inherits it',
    {
      cluster: cluster(p.runningPool('infra', 4, { maxUnavailable: '50%' })),
      create: o.machineConfig('50-args', { kernelArguments: ['a=hunter2'] }),
    },
    'reboots 4 nodes of pool infra, 2 at a time, because spec.kernelArguments changes',
    'reboots 3 nodes of pool worker',
  ),
  warned(
    'a paused pool',
    { cluster: on('4.20.1', workers({ paused: true })), create: chrony },
    'is paused',
  ),
  warned(
    'a degraded pool',
    { cluster: on('4.20.1', workers({ conditions: ['Degraded'] })), create: chrony },
    'already degraded',
  ),
  allowed('a pool with no node', {
    cluster: on('4.20.1', p.runningPool('worker', 0)),
    create: chrony,
  }),
  allowed('a config that MCO will not render', {
    cluster: cluster(),
    create: o.machineConfig('50-bad', o.withFiles(o.file('relative'))),
  }),
  allowed('a read-only path beside a directory, which MCO will not render', {
    cluster: cluster(),
    create: o.machineConfig(
      '50-bad',
      o.ignition({ storage: { files: [o.file('/usr/bin/a')], directories: [{ path: '/etc/d' }] } }),
    ),
  }),
  ...Object.entries({
    'a read-only path': o.withFiles(o.file('/usr/bin/tool')),
    'a file beneath a file': o.withFiles(o.file('/etc/base/a')),
    'a remote file': o.withFiles(o.file('/etc/a', { contents: { source: 'https://a.example/' } })),
    'an unknown extension': { extensions: ['vim'] },
  }).map(([name, spec]) =>
    warned(
      `${name}, which fails after the drain`,
      { cluster: cluster(), create: o.machineConfig('50-bad', spec) },
      'This drains 1 node of pool worker, because',
      'and then fails there',
    ),
  ),
  allowed('the platform writes it', { cluster: cluster(), create: chrony, user: MCO_CONTROLLER }),
  allowed('a rendered config, for which nothing is read', {
    unreadable: ['MachineConfigPool', 'MachineConfig', 'Node'],
    delete: o.rendered('rendered-worker-0'),
  }),

  allowed('a policy covers the file', { cluster: cluster(policy('None')), create: chrony }),
  warned(
    'a policy drains for it',
    { cluster: cluster(policy('Drain')), create: chrony },
    'This drains 3 nodes',
  ),
  allowed('a single-node cluster never drains', {
    cluster: cluster(policy('Drain'), p.singleNode),
    create: chrony,
  }),
  warned(
    '4.16 has no policies',
    { cluster: on('4.16.9', workers(), policy('None')), create: chrony },
    'reboots',
  ),
  warned(
    'a layered pool on 4.19',
    { cluster: on('4.19.2', workers(), p.layering('worker')), create: key },
    'reboots',
  ),
  allowed('a layered pool on 4.20', { cluster: cluster(p.layering('worker')), create: key }),
  warned(
    'turning layering on',
    { cluster: cluster(), create: p.layering('worker') },
    'the OS image changes',
  ),
  warned(
    'an SSH key, when the policies cannot be read',
    { cluster: cluster(), create: key, unreadable: ['MachineConfiguration'], cannotTell: true },
    'MachineConfigurations cannot be read',
  ),
  warned(
    'a file, when the policies cannot be read',
    { cluster: cluster(), create: chrony, unreadable: ['MachineConfiguration'] },
    'reboots',
  ),

  allowed('undoing what no node has taken', { cluster: [none.pool, ...none.rest], delete: chrony }),
  warned(
    'undoing what one node has taken',
    { cluster: [one.pool, ...one.rest], delete: chrony },
    'reboots',
  ),
  allowed('undoing what a node has refused', {
    cluster: [
      none.pool,
      ...none.rest,
      p.withRoles(
        o.node('refusing', {
          currentConfig: 'rendered-worker-1',
          desiredConfig: 'rendered-worker-2',
          state: 'Unreconcilable',
        }),
        'worker',
      ),
    ],
    delete: chrony,
  }),
  warned(
    'unpausing with a change waiting',
    { cluster: [chrony, ...one.rest], update: [one.pool, p.withSpec(one.pool, { paused: false })] },
    'This reboots 1 node of pool worker',
  ),
  allowed('pausing', {
    cluster: cluster().filter(({ kind }) => kind !== 'MachineConfigPool'),
    update: [workers()[0], workers({ paused: true })[0]],
  }),

  warned(
    'a KubeletConfig',
    { cluster: cluster(), create: maxPods({ maxPods: 500 }) },
    'kubelet.conf',
  ),
  allowed('editing a KubeletConfig back to what the nodes run', {
    cluster: kubeletPending({ maxPods: 500 }),
    update: editBack,
  }),
  warned(
    'editing it to a third value',
    { cluster: kubeletPending({ maxPods: 400 }), update: editBack },
    'reboots',
  ),
  warned(
    'editing only one of two settings back',
    { cluster: kubeletPending({ maxPods: 500, podsPerCore: 9 }), update: editBack },
    'reboots',
  ),
  allowed('re-applying a KubeletConfig', {
    cluster: cluster(),
    update: [maxPods({ maxPods: 500 }), maxPods({ maxPods: 500 })],
  }),
  warned(
    'a ContainerRuntimeConfig',
    {
      cluster: cluster(),
      create: p.forPool('worker', 'ContainerRuntimeConfig', {
        containerRuntimeConfig: { logLevel: 'debug' },
      }),
    },
    'reboots',
  ),
  allowed('deleting a KubeletConfig that MCO refused from the start', {
    cluster: cluster(),
    delete: {
      ...maxPods({ clusterDomain: 'a' }),
      status: { conditions: [o.condition('Failure', 'False')] },
    },
  }),
  allowed('a new digest mirror', { cluster: cluster(), create: p.mirrorSet('Digest') }),
  warned(
    'removing a digest mirror',
    { cluster: cluster(), delete: p.mirrorSet('Digest') },
    'This drains',
  ),
  warned('a new tag mirror', { cluster: cluster(), create: p.mirrorSet('Tag') }, 'This drains'),

  warned(
    'a node moves to a pool that differs',
    { cluster: cluster(p.runningPool('infra', 2), infraOnly), update: [mover, moved] },
    'This reboots 1 node of pool infra, because Node mover joins it.',
  ),
  allowed('a node moves to a pool that renders the same', {
    cluster: cluster(p.runningPool('infra', 2)),
    update: [mover, moved],
  }),
  warned(
    'a new pool takes a node',
    { cluster: cluster(moved, infraOnly), create: p.labelledPool('infra') },
    'reboots 1 node of pool infra',
  ),
];
