import * as o from '../../support/objects.ts';
import { neverInTheWay } from '../../support/principles.ts';

const pair = (bad, good, ...says) => [
  { verdict: 'denied', name: JSON.stringify(bad), create: o.kubeletConfig(bad), says },
  { verdict: 'allowed', name: JSON.stringify(good), create: o.kubeletConfig(good) },
];
const warns = (values, spec) => ({
  verdict: 'warned',
  name: JSON.stringify([values, spec]),
  create: o.kubeletConfig(values, spec),
});
const hard = (value) => ({ evictionHard: { 'memory.available': value } });
const soft = (value, period) => ({
  evictionSoft: { 'nodefs.available': value },
  evictionSoftGracePeriod: period && { 'nodefs.available': period },
});
const gigabyte = o.kubeletConfig({ systemReserved: { memory: '1GB' } });
const stored = o.payload('kubelet', gigabyte);
const pool = o.nodePool('workers', ['kubelet']);

export const cases = [
  ...pair(
    { systemReserved: { memory: '1GB' } },
    { systemReserved: { memory: '1Gi' } },
    'systemReserved.memory ("1GB")',
    'Write "1Gi"',
  ),
  ...pair({ kubeReserved: { cpu: '-500m' } }, { kubeReserved: { cpu: '0.5', pid: '1e3' } }),
  ...pair({ kubeReserved: { mem: '1Gi' } }, { kubeReserved: { 'ephemeral-storage': '1G' } }),
  ...pair({ kubeReserved: { memory: '' } }, { systemReserved: { memory: '' } }),
  ...pair(soft('10%'), soft('10%', '1m30s'), 'grace period'),
  ...pair(soft('1%'), soft('0%')),
  ...pair(soft('10%', '90'), soft('10%', '0')),
  ...pair(soft('10%', '-1m'), soft('10%', '1.5h')),
  ...pair(hard('500MB'), hard('500Mi')),
  ...pair(hard('0'), hard('0%')),
  ...pair(hard('101%'), hard('7.5%')),
  ...pair(
    { imageGCHighThresholdPercent: 75 },
    { imageGCHighThresholdPercent: 75, imageGCLowThresholdPercent: 70 },
    'defaults are 80 and 85',
  ),
  ...pair({ imageGCLowThresholdPercent: 85 }, { imageGCLowThresholdPercent: 84 }),
  ...pair({ imageGCHighThresholdPercent: 101 }, { imageGCHighThresholdPercent: 100 }),
  ...[
    'maxPods',
    'podsPerCore',
    'kubeAPIQPS',
    'kubeAPIBurst',
    'registryPullQPS',
    'registryBurst',
  ].flatMap((key) => pair({ [key]: -1 }, { [key]: 0 }, key)),
  ...pair({ topologyManagerPolicy: 'single-numa' }, { topologyManagerPolicy: 'single-numa-node' }),
  ...pair({ topologyManagerScope: 'Pod' }, { topologyManagerScope: 'pod' }),
  warns({ evictionHard: { 'gpu.available': '1' } }),
  warns({ systemReserved: { cpu: 1 } }),
  warns({ imageGCHighThresholdPercent: '95', imageGCLowThresholdPercent: 90 }),
  warns(soft('10%', 90)),
  ...[
    { cgroupDriver: 'systemd' },
    { clusterDNS: ['a'] },
    { clusterDomain: 'a' },
    { featureGates: { A: true } },
  ].map((values) => warns(values)),
  warns({}, { logLevel: 11 }),
  {
    verdict: 'allowed',
    name: 'no values at all',
    create: o.kubeletConfig(undefined, { logLevel: 10 }),
  },
  ...neverInTheWay(gigabyte, o.kubeletConfig({})),

  {
    verdict: 'denied',
    name: 'in a payload',
    cluster: [pool],
    create: stored,
    says: ['ConfigMap kubelet', '"1GB"'],
  },
  {
    verdict: 'denied',
    name: 'a new pool references it',
    cluster: [stored],
    create: pool,
    omits: ['1GB'],
  },
  {
    verdict: 'warned',
    name: 'a stored payload gains a comment',
    cluster: [pool],
    update: [stored, o.payload('kubelet', `# why\n${stored.data.config}`)],
  },
  {
    verdict: 'allowed',
    name: 'its pool is scaled',
    cluster: [stored],
    update: [pool, { ...pool, spec: { ...pool.spec, replicas: 9 } }],
  },
  {
    verdict: 'allowed',
    name: "another of the pool's ConfigMaps is written",
    cluster: [stored, o.nodePool('workers', ['kubelet', 'other'])],
    create: o.payload('other', o.machineConfig('a')),
  },
  {
    verdict: 'warned',
    name: 'a threshold changes, and still has no grace period',
    update: [o.kubeletConfig(soft('5%')), o.kubeletConfig(soft('6%'))],
  },
  {
    verdict: 'warned',
    name: "a wedged pool's source goes back to its mirror",
    cluster: [pool, o.mirror(stored, pool)],
    update: [o.payload('kubelet', o.kubeletPayload(1)), stored],
  },
  {
    verdict: 'overridden',
    name: 'a pool gains a ConfigMap that carries the override',
    cluster: [o.annotated(stored, { 'poolguard.dev/allow': 'kubelet-config-invalid' })],
    create: pool,
  },
];
