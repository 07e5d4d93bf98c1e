import * as o from '../../support/objects.ts';

const source = o.payload('kubelet', o.kubeletPayload(250));
const mistyped = o.configMap('kubelet', { 'config.yaml': 'hunter2' });
const pool = o.nodePool('workers', ['kubelet']);

export const cases = [
  {
    verdict: 'warned',
    name: 'a new pool comes before its ConfigMap',
    create: pool,
    says: ['spec.config names ConfigMap kubelet'],
  },
  {
    verdict: 'warned',
    name: 'a tuning ConfigMap is absent',
    create: o.nodePool('workers', [], { tuning: ['tuned'] }),
    says: ['spec.tuningConfig'],
  },
  {
    verdict: 'warned',
    name: 'it is in another namespace',
    cluster: [o.withMetadata(source, { namespace: 'other' })],
    create: pool,
  },
  {
    verdict: 'warned',
    name: 'its key is mistyped',
    cluster: [mistyped],
    create: pool,
    says: ['the key "config"'],
  },
  {
    verdict: 'warned',
    name: 'an edit renames its key',
    cluster: [pool],
    update: [source, mistyped],
  },
  { verdict: 'allowed', name: 'it exists', cluster: [source], create: pool },
  { verdict: 'allowed', name: 'it is created', cluster: [pool], create: source },
  {
    verdict: 'allowed',
    name: 'its pool is scaled meanwhile',
    update: [pool, o.nodePool('workers', ['kubelet'], { spec: { replicas: 3 } })],
  },
  {
    verdict: 'warned',
    name: 'it is deleted',
    cluster: [pool],
    delete: source,
    says: ['NodePool workers', 'PruneLast=true'],
  },
  {
    verdict: 'allowed',
    name: 'it is deleted with its pool',
    cluster: [o.terminating(pool)],
    delete: source,
  },
  {
    verdict: 'allowed',
    name: 'an unreferenced one is deleted',
    cluster: [o.nodePool('workers')],
    delete: source,
  },
  {
    verdict: 'allowed',
    name: 'its mirror is deleted',
    cluster: [pool, source],
    delete: o.mirror(source, pool),
  },
];
