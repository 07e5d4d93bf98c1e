import type { Conformed, Layout } from '../../kube/conform.ts';

const owner = { id: 'integer', name: 'string' } as const;
const entry = { path: 'string', overwrite: 'boolean', user: owner, group: owner } as const;
const contents = {
  source: 'string',
  compression: 'string',
  verification: { hash: 'string' },
} as const;
const dropin = { name: 'string', contents: 'string' } as const;
const unit = { ...dropin, enabled: 'boolean', mask: 'boolean', dropins: [dropin] } as const;
const account = { name: 'string', passwordHash: 'string', system: 'boolean' } as const;
const user = {
  ...account,
  sshAuthorizedKeys: ['string'],
  uid: 'integer',
  gecos: 'string',
  homeDir: 'string',
  shell: 'string',
  primaryGroup: 'string',
  groups: ['string'],
  noCreateHome: 'boolean',
  noUserGroup: 'boolean',
  noLogInit: 'boolean',
} as const;
const partition = {
  label: 'string',
  number: 'integer',
  sizeMiB: 'integer',
  startMiB: 'integer',
  typeGuid: 'string',
  guid: 'string',
  wipePartitionEntry: 'boolean',
  shouldExist: 'boolean',
} as const;
const filesystem = {
  device: 'string',
  format: 'string',
  label: 'string',
  path: 'string',
  uuid: 'string',
  options: ['string'],
  wipeFilesystem: 'boolean',
} as const;

/** The fields that poolguard reads, in the newest spec. */
export const SPEC_3 = {
  ignition: { version: 'string' },
  kernelArguments: { shouldExist: ['string'], shouldNotExist: ['string'] },
  passwd: {
    users: [{ ...user, shouldExist: 'boolean' }],
    groups: [{ ...account, gid: 'integer', shouldExist: 'boolean' }],
  },
  systemd: { units: [unit] },
  storage: {
    files: [{ ...entry, mode: 'integer', contents, append: [contents] }],
    directories: [{ ...entry, mode: 'integer' }],
    links: [{ ...entry, target: 'string', hard: 'boolean' }],
    disks: [
      { device: 'string', wipeTable: 'boolean', partitions: [{ ...partition, resize: 'boolean' }] },
    ],
    filesystems: [{ ...filesystem, mountOptions: ['string'] }],
    raid: [
      {
        name: 'string',
        level: 'string',
        devices: ['string'],
        spares: 'integer',
        options: ['string'],
      },
    ],
  },
} as const satisfies Layout;

/** The minor version of spec 3 that brought each later field. Before it, the key is just ignored. */
const ADDED_IN: readonly [path: string, minor: number][] = [
  ['storage.filesystems.mountOptions', 1],
  ['storage.disks.partitions.resize', 2],
  ['passwd.users.shouldExist', 2],
  ['passwd.groups.shouldExist', 2],
  ['kernelArguments', 3],
];

export function spec3Layout(minor: number): typeof SPEC_3 {
  const later = ADDED_IN.filter(([, added]) => added > minor).map(([path]) => `.${path}`);
  const prune = (layout: Layout, path: string): Layout => {
    if (typeof layout === 'string') return layout;
    if (Array.isArray(layout)) return [prune(layout[0] as Layout, path)];
    const fields = Object.entries(layout).filter(([key]) => !later.includes(`${path}.${key}`));
    return Object.fromEntries(fields.map(([key, child]) => [key, prune(child, `${path}.${key}`)]));
  };
  return later.length === 0 ? SPEC_3 : (prune(SPEC_3, '') as typeof SPEC_3);
}

/** Of spec 2's storage, only what MCO's conversion to spec 3 is sure to carry over unchanged. */
export const SPEC_2 = {
  ignition: SPEC_3.ignition,
  passwd: {
    users: [{ name: 'string', passwordHash: 'string', sshAuthorizedKeys: ['string'] }],
    groups: [{ name: 'string' }],
  },
  systemd: SPEC_3.systemd,
  storage: {
    files: [{ path: 'string', mode: 'integer', contents, append: 'boolean' }],
    directories: [{ path: 'string', mode: 'integer' }],
    links: [{ path: 'string', target: 'string' }],
    disks: [{ device: 'string' }],
    filesystems: [{ mount: { device: 'string' } }],
    raid: [{ name: 'string' }],
  },
} as const satisfies Layout;

export type Ignition = Conformed<typeof SPEC_3>;
export type IgnitionFile = Conformed<(typeof SPEC_3.storage.files)[0]>;
