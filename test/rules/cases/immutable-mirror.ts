import * as o from '../../support/objects.ts';

const payload = o.kubeletPayload(250);
const machineConfig = `apiVersion: ${o.MCO}/v1\nkind: MachineConfig\nmetadata: {name: extra}\n`;
const runtime = `apiVersion: ${o.MCO}/v1\nkind: ContainerRuntimeConfig\nspec: {containerRuntimeConfig: {pidsLimit: 4096}}\n`;
const holding = (config, more) => o.configMap('kubelet', { config, ...more });

const source = holding(payload);
const edited = holding(o.kubeletPayload(500));
const workers = o.nodePool('workers', ['kubelet']);
const gpus = o.nodePool('gpus', ['kubelet']);
const mirror = o.mirror(source, workers);
const unreferenced = o.nodePool('workers');

const edit = (verdict, name, next, rest) => ({
  verdict,
  name,
  cluster: [workers, mirror],
  update: [source, next],
  ...rest,
});

export const cases = [
  edit('denied', 'a value changes', edited, {
    says: [
      'NodePool workers: mirror clusters-example/kubelet-workers',
      'new ConfigMap name',
      'one update',
    ],
    omits: ['500'],
  }),
  edit('denied', 'a comment is added', holding(`${payload}# why\n`)),
  edit('denied', 'white space changes', holding(payload.replace('maxPods: ', 'maxPods:  '))),
  edit('denied', 'the trailing newline goes', holding(payload.trimEnd())),
  ...['notes', 'constructor', '__proto__'].map((key) =>
    edit('denied', `the unrelated key ${key} is added`, holding(payload, { [key]: 'x' })),
  ),
  edit('denied', 'a MachineConfig is added beside it', holding(`${payload}---\n${machineConfig}`)),
  edit('denied', 'it becomes a ContainerRuntimeConfig', holding(runtime)),
  edit('denied', 'the mirror has the empty label of 4.17', edited, {
    cluster: [
      workers,
      o.withMetadata(mirror, { labels: { [`${o.HYPERSHIFT}/mirrored-config`]: '' } }),
    ],
  }),
  edit('denied', 'the pool is paused', edited, {
    cluster: [o.nodePool('workers', ['kubelet'], { spec: { pausedUntil: 'true' } }), mirror],
  }),
  edit('denied', 'two pools share it', edited, {
    cluster: [workers, gpus, mirror, o.mirror(source, gpus)],
    says: ['kubelet-workers', 'kubelet-gpus'],
  }),
  edit('denied', 'one of two pools has an immutable mirror', edited, {
    cluster: [workers, gpus, mirror, o.mirror(source, gpus, false)],
    omits: ['gpus'],
  }),

  edit('allowed', 'a label changes', o.withMetadata(source, { labels: { team: 'a' } })),
  edit('allowed', 'an annotation changes', o.annotated(source, { note: 'a' })),
  edit('allowed', 'binaryData changes', { ...source, binaryData: { blob: 'AA==' } }),
  edit('allowed', 'the source becomes immutable', { ...source, immutable: true }),
  edit('allowed', 'every mirrored kind is dropped', holding(machineConfig)),
  edit('allowed', 'the config key is dropped', o.configMap('kubelet', {})),
  edit('allowed', 'the mirror is mutable', edited, {
    cluster: [workers, o.mirror(source, workers, false)],
  }),
  edit('allowed', 'the mirror does not say', edited, {
    cluster: [workers, { ...mirror, immutable: undefined }],
  }),
  edit('allowed', 'there is no mirror yet', edited, { cluster: [workers] }),
  edit('allowed', 'no pool references it', edited, { cluster: [unreferenced, mirror] }),
  edit('allowed', 'the pool is terminating', edited, { cluster: [o.terminating(workers), mirror] }),
  edit('allowed', 'the operator makes the edit', edited, {
    user: { username: 'system:serviceaccount:hypershift:operator', groups: [] },
  }),
  edit('allowed', 'a stuck pool is reverted', source, { update: [edited, source] }),
  edit('allowed', 'a stuck source is relabelled', source, {
    update: [edited, o.withMetadata(edited, { labels: { a: 'b' } })],
  }),
  edit('warned', 'a stuck source is edited again', source, {
    update: [edited, holding(o.kubeletPayload(110))],
    says: ['have stopped'],
  }),
  edit('warned', 'mirrors are unreadable', edited, { unreadable: ['ConfigMap'], cannotTell: true }),

  {
    verdict: 'denied',
    name: 'it is re-created with other data',
    cluster: [workers, mirror],
    create: edited,
  },
  {
    verdict: 'allowed',
    name: 'it is re-created with the same data',
    cluster: [workers, mirror],
    create: source,
  },
  { verdict: 'allowed', name: 'a new pool has no mirror yet', cluster: [source], create: workers },
  {
    verdict: 'allowed',
    name: 'a new reference has no mirror yet',
    cluster: [source],
    update: [unreferenced, workers],
  },
  {
    verdict: 'allowed',
    name: 'a stuck pool swaps to a new name',
    cluster: [edited, mirror, o.configMap('kubelet-v2', edited.data)],
    update: [workers, o.nodePool('workers', ['kubelet-v2'])],
  },
  {
    verdict: 'allowed',
    name: 'a stuck pool is scaled',
    cluster: [edited, mirror],
    update: [workers, o.nodePool('workers', ['kubelet'], { spec: { replicas: 5 } })],
  },
  {
    verdict: 'denied',
    name: 'a reference is re-added before its old mirror has gone',
    cluster: [edited, mirror],
    update: [unreferenced, workers],
    omits: ['500'],
  },
  {
    verdict: 'allowed',
    name: 'a reference is re-added with the same data',
    cluster: [source, mirror],
    update: [unreferenced, workers],
  },
  ...[
    ['denied', 'other', edited],
    ['allowed', 'the same', source],
  ].map(([verdict, what, { data }]) => ({
    verdict,
    name: `a second pool's mirror name collides, with ${what} data`,
    cluster: [o.mirror(o.configMap('a-b', source.data), o.nodePool('c')), o.configMap('a', data)],
    create: o.nodePool('b-c', ['a']),
  })),
];
