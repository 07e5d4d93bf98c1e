import { gzipSync } from 'node:zlib';
import { newlySelectedCases } from '../../support/newly-selected-cases.ts';
import * as o from '../../support/objects.ts';
import { neverInTheWay } from '../../support/principles.ts';

const on = (...versions) => [o.clusterVersion(...versions), o.pool('worker')];
const cluster = on('4.19.3');
const mc = (spec, role) => o.machineConfig('50-mine', spec, role);

/** A spec that is denied, and a nearly identical one that passes. */
const pair = (name, bad, good, ...says) => [
  { verdict: 'denied', name, cluster, create: mc(bad), says },
  { verdict: 'allowed', name: `${name}, mended`, cluster, create: mc(good) },
];
const file = (fields, version) =>
  o.ignition({ storage: { files: [o.file('/etc/a', fields)] } }, version);
const spec2 = (sections) => o.ignition(sections, '2.2.0');
const onRoot = (fields) => o.file('/etc/a', { filesystem: 'root', ...fields });
const file2 = (fields) => spec2({ storage: { files: [onRoot(fields)] } });
const storage = (section) => o.ignition({ storage: section });
const source = (url, more) => file({ contents: { source: url, ...more } });
const units = (...list) => o.ignition({ systemd: { units: list } });
const users = (list, version) => o.ignition({ passwd: { users: list } }, version);
const gzipped = (bytes) => `data:;base64,${gzipSync(bytes).toString('base64')}`;
const unit = { name: 'a.service', contents: '[Unit]\n# hunter2' };
const withUnitFile = (path, entry) =>
  o.ignition({
    systemd: { units: [entry] },
    storage: { files: [o.file(`/etc/systemd/system/${path}`)] },
  });
const release = (verdict, name, spec, ...versions) => ({
  verdict,
  name: `${name} on ${versions.join(' from ')}`,
  cluster: on(...versions),
  create: mc(spec),
});

const decimal = file({ mode: 644 });
const remote = source('https://hunter2.example/a');
const inPool = (spec, pool) => ({
  cluster: [o.nodePool('workers', ['mine'], pool)],
  create: o.payload('mine', mc(spec, null)),
});
const inPlace = { spec: { management: { upgradeType: 'InPlace' } } };

const compressed = source(gzipped('a'), { compression: 'gzip' });
const unitAsFile = file({ path: '/etc/systemd/system/a.service' });
/** Two specs that are each fine alone. */
const CLASHES = [
  ['a plain file inherits gzip', 'denied', compressed, file(), 'compression: gzip', '10-other'],
  ["a file at another config's unit", 'denied', units(unit), unitAsFile, 'systemd.units'],
  ["a unit at another config's file", 'denied', unitAsFile, units(unit), 'systemd.units'],
  [
    'an owner by id, then by name',
    'denied',
    file({ user: { id: 0 } }),
    file({ user: { name: 'root' } }),
  ],
  [
    'kernel-devel after realtime',
    'denied',
    { kernelType: 'realtime' },
    { extensions: ['kernel-devel'] },
  ],
  [
    "a file beneath another config's",
    'warned',
    file(),
    file({ path: '/etc/a/b' }),
    'That path is "/etc/a"',
  ],
];

export const cases = [
  ...pair(
    'an unknown kernelType',
    { kernelType: 'rt' },
    { kernelType: 'realtime' },
    'spec.kernelType ("rt")',
  ),
  ...pair(
    'an unknown extension',
    { extensions: ['usbgaurd'] },
    { extensions: ['usbguard'] },
    'spec.extensions[0]',
  ),
  ...pair(
    'a config with no version',
    { config: {} },
    {},
    'spec.config.ignition.version is missing',
  ),
  ...['3.2', '2.3.0', '3.2.0-experimental', '3.9.0'].flatMap((version) =>
    pair(`version ${version}`, o.ignition({}, version), o.ignition()),
  ),
  ...pair(
    'a version that YAML made a number',
    o.ignition({}, 3.2),
    o.ignition({}, '2.0.0'),
    'is not a string',
  ),
  ...pair(
    'a mode in quotes',
    file({ mode: '0644' }),
    file({ mode: 0o644 }),
    'files[0].mode is not a whole number',
  ),
  ...pair(
    'a mapping for a list',
    o.ignition({ storage: { files: {} } }),
    o.ignition({ storage: { files: null } }),
    'is not a list',
  ),
  ...pair(
    'a decimal mode',
    decimal,
    file({ mode: 511 }),
    'files[0].mode ("/etc/a")',
    'mode 644 is decimal: write 0644 or 420',
  ),
  ...pair('a setuid mode', file({ mode: 0o4755 }), file({ mode: 0o755 }), 'setuid'),
  ...pair('a negative mode', file({ mode: -1 }), file({ mode: 0 })),
  ...pair(
    'a decimal mode in spec 2',
    file({ mode: 755, filesystem: 'root' }, '2.2.0'),
    file({ mode: 493, filesystem: 'root' }, '2.2.0'),
  ),
  ...['', 'etc/a', '/etc//a', '/etc/./a', '/etc/b/../a', '/etc/a/'].flatMap((path) =>
    pair(`the path "${path}"`, file({ path }), file({ path: '/etc/a..b' }), 'files[0].path'),
  ),
  ...pair(
    'a path twice',
    o.withFiles(o.file('/etc/a'), o.file('/etc/a')),
    spec2({ storage: { files: [onRoot(), onRoot()] } }),
    'files[1].path',
  ),
  ...pair(
    'a path as file and link',
    o.ignition({
      storage: { files: [o.file('/etc/a')], links: [{ path: '/etc/a', target: '/b' }] },
    }),
    o.ignition({
      storage: { files: [o.file('/etc/a')], links: [{ path: '/etc/b', target: '/b' }] },
    }),
  ),
  ...pair(
    'a unit twice',
    units(unit, unit),
    o.ignition({ systemd: { units: [unit, unit] } }, '2.2.0'),
  ),
  ...pair(
    'a drop-in twice',
    units({ ...unit, dropins: [{ name: 'a.conf' }, { name: 'a.conf' }] }),
    units({ ...unit, dropins: [{ name: 'a.conf' }, { name: 'b.conf' }] }),
  ),
  ...pair('a user twice', users([{ name: 'core' }, { name: 'core' }]), users([{ name: 'core' }])),
  ...pair(
    'an SSH key twice',
    users([{ name: 'core', sshAuthorizedKeys: ['hunter2', 'hunter2'] }]),
    users([{ name: 'core', sshAuthorizedKeys: ['a', 'b'] }]),
  ),
  ...pair(
    'a unit with no type',
    units({ name: 'chronyd' }),
    units({ name: 'chronyd.service', enabled: true }),
  ),
  ...pair(
    'a drop-in that is no .conf',
    units({ ...unit, dropins: [{ name: 'a' }] }),
    units({ ...unit, dropins: [{ name: 'a.conf' }] }),
  ),
  ...pair(
    'a unit that is also a file',
    withUnitFile('a.service', unit),
    withUnitFile('a.service', { name: 'a.service', enabled: true }),
  ),
  ...pair(
    'a drop-in that is also a file',
    withUnitFile('a.service.d/b.conf', {
      name: 'a.service',
      dropins: [{ name: 'b.conf', contents: 'x' }],
    }),
    withUnitFile('a.service.d/c.conf', {
      name: 'a.service',
      dropins: [{ name: 'b.conf', contents: 'x' }],
    }),
  ),
  ...pair(
    'overwrite with no source',
    file({ contents: {}, overwrite: true }),
    file({ contents: {}, overwrite: false }),
  ),
  ...pair(
    "Butane's inline",
    file({ contents: { inline: 'hunter2' } }),
    source('data:,'),
    'run butane first',
  ),
  ...pair(
    'an unknown compression',
    source('data:,', { compression: 'xz' }),
    source('data:,', { compression: '' }),
  ),
  ...pair(
    'an unknown scheme',
    source('file:///hunter2'),
    source('data:text/plain;charset=utf-8,a'),
  ),
  ...pair(
    'an owner by id and name',
    file({ user: { id: 0, name: 'root' } }),
    file({ user: { id: 0 } }),
  ),
  ...[
    ['data:hunter2', 'data:,hunter2'],
    ['data:,100%', 'data:,100%25'],
    ['data:,hunter2 b', 'data:,a%20b'],
    ['data:,a\n', 'data:,a%0A'],
    ['data:,é', 'data:,%C3%A9'],
    ['data:,a#b', "data:,a?b&c='d'"],
    ['data:;base64,YQ', 'data:;base64,YQ=='],
    ['data:;base64,-_-_', 'data:;base64,+/+/'],
    ['data:;base64,YWJj YWJj', 'data:;a="b,c";base64,YWJjYWJj'],
  ].flatMap(([bad, good], index) =>
    pair(`bad data URL ${index}`, source(bad), source(good), 'contents.source'),
  ),
  ...pair(
    'another user in spec 2',
    users([{ name: 'admin' }], '2.2.0'),
    users([{ name: 'core' }], '2.2.0'),
  ),
  ...pair('a remote source', remote, source('data:,'), 'never downloads'),
  ...pair('an empty source', source(''), source('data:,')),
  ...pair(
    'gzip that is none',
    source('data:,hunter2', { compression: 'gzip' }),
    source(gzipped('a'), { compression: 'gzip' }),
  ),
  ...pair('append', file({ append: [{ source: 'data:,a' }] }), file({ append: [] })),
  ...pair('append in spec 2', file2({ append: true }), file2({ append: false })),
  ...pair(
    'the force file',
    file({ path: '/run/machine-config-daemon-force' }),
    file({ path: '/run/other' }),
  ),
  ...pair(
    'kernel-devel beside realtime',
    { extensions: ['kernel-devel'], kernelType: 'realtime' },
    { extensions: ['kernel-devel'], kernelType: 'default' },
  ),
  ...pair(
    'keys in another case, which Go reads',
    o.withFiles({ Path: 'a', Contents: { Source: 'data:,' } }),
    o.withFiles({ Path: '/etc/a', Contents: { Source: 'data:,' } }),
  ),
  ...pair(
    'a space in a media type',
    source('data:text/plain; charset=utf-8;base64,YQ=='),
    source('data:text/plain;charset=utf-8;base64,YQ=='),
    'media type',
  ),
  ...pair(
    'a hash that is cut short',
    source('data:,', { verification: { hash: 'sha512-hunter2' } }),
    source('data:,', { verification: { hash: `sha256-${'a'.repeat(64)}` } }),
  ),
  ...pair(
    'HTTP headers on a data URL',
    source('data:,', { httpHeaders: [{ name: 'a', value: 'hunter2' }] }),
    source('data:,', { httpHeaders: [] }),
  ),
  ...pair(
    'a unit with a line that lost its backslash',
    units({ name: 'a.service', contents: '[Service]\nExecStart=/bin/a\n  hunter2\n' }),
    units({ name: 'a.service', contents: '[Service]\nExecStart=/bin/a \\\n  hunter2\n' }),
    'does not parse: line 3',
  ),
  ...pair(
    'a file under its own link',
    storage({ files: [o.file('/etc/a/b')], links: [{ path: '/etc/a', target: '/var' }] }),
    storage({ files: [o.file('/etc/ab')], links: [{ path: '/etc/a', target: '/var' }] }),
  ),
  ...pair(
    'an unknown filesystem format',
    storage({ filesystems: [{ device: '/dev/vdb', format: 'zfs' }] }),
    storage({ filesystems: [{ device: '/dev/vdb', format: 'xfs' }] }),
  ),
  ...pair('a spec 2 file with no filesystem', file({}, '2.2.0'), file2(), 'filesystem: root'),
  ...pair('a spec 2 file with no source', file2({ contents: {} }), file2(), 'empty or missing'),
  ...pair(
    'networkd in spec 2',
    spec2({ networkd: { units: [{ name: 'a.network' }] } }),
    spec2({ networkd: {} }),
  ),
  ...pair(
    'partitions in spec 2',
    spec2({ storage: { disks: [{ device: '/dev/vdb', partitions: [{ number: 1 }] }] } }),
    storage({ disks: [{ device: '/dev/vdb', partitions: [{ number: 1 }] }] }),
    'cannot be converted',
  ),
  ...['${hunter2}', '{{ hunter2 }}', '$(base64 hunter2)', '<hunter2>', 'REPLACE_ME'].map(
    (text, index) => ({
      verdict: 'denied',
      name: `unfilled placeholder ${index}`,
      // In a file, `check` takes most of these for a template that has yet to be rendered.
      source: 'cluster',
      cluster,
      create: mc(source(`data:;base64,${text}`)),
      says: ['placeholder'],
      omits: ['base64'],
    }),
  ),
  ...[
    ['4.22.1', '3.2.0', 'silently change it.'],
    ['4.22.1', '3.4.0', 'would refuse it'],
    ['4.23.0', '3.2.0', 'would refuse it'],
    ['5.1.0', '3.2.0', 'would refuse it'],
    ['5.9.0', '3.2.0', 'up to 4.22, and refuse it after that'],
  ].map(([version, spec, fate]) => ({
    ...release('denied', `the mode 755 in spec ${spec}`, file({ mode: 755 }, spec), version),
    says: [fate],
  })),
  ...[
    ['denied', { inline: 'hunter2' }],
    ['denied', { local: 'hunter2' }],
    ['denied', { source: 'https://hunter2.example' }],
    ['warned', {}],
  ].map(([verdict, contents]) => ({
    verdict,
    name: `contents with ${Object.keys(contents).join() || 'nothing'}, and no cluster`,
    source: 'manifests',
    create: mc(file({ contents })),
  })),
  {
    verdict: 'allowed',
    name: 'keys of spec 2 in spec 3',
    cluster,
    create: mc({ config: { ...file({ filesystem: 'root' }).config, networkd: {} } }),
  },
  {
    verdict: 'denied',
    name: 'all faults at once',
    cluster,
    create: mc({
      ...o.ignition(
        { storage: { files: [o.file('a', { mode: 755 }), o.file('/etc/b', { mode: '1' })] } },
        '3',
      ),
      kernelType: 'rt',
    }),
    says: ['ignition.version', 'files[0].path', 'files[0].mode', 'files[1].mode', 'kernelType'],
  },

  release('denied', 'Ignition 3.5', o.ignition({}, '3.5.0'), '4.18.9'),
  release('allowed', 'Ignition 3.5', o.ignition({}, '3.5.0'), '4.19.0'),
  release('warned', 'Ignition 3.5', o.ignition({}, '3.5.0'), '4.19.0', '4.18.9'),
  release('denied', 'Ignition 3.5', o.ignition({}, '3.5.0'), '4.18.9', '4.17.2'),
  release('warned', 'Ignition 3.6', o.ignition({}, '3.6.0'), '5.3.0'),
  release('denied', 'Ignition 3.6', o.ignition({}, '3.6'), '5.3.0'),
  release('denied', '64k-pages', { kernelType: '64k-pages' }, '4.14.1'),
  release('allowed', '64k-pages', { kernelType: '64k-pages' }, '4.15.0'),
  release('allowed', 'wasm', { extensions: ['wasm'] }, '4.21.0'),
  release('denied', 'wasm', { extensions: ['wasm'] }, '4.22.0'),
  release('allowed', 'any package', { extensions: ['htop'] }, '4.15.0-0.okd-2024-03-10-010116'),
  {
    verdict: 'warned',
    name: 'an unknown extension on an unknown release',
    create: mc({ extensions: ['htop'] }),
  },

  ...[
    ['denied', 'worker'],
    ['allowed', 'master'],
  ].map(([verdict, role]) => ({
    verdict,
    name: `kernel-devel, with realtime in a ${role} config`,
    cluster: [...cluster, o.machineConfig('10-rt', { kernelType: 'realtime' }, role)],
    create: mc({ extensions: ['kernel-devel'] }),
  })),
  ...[
    ['denied', 'rhel-10'],
    ['allowed', undefined],
  ].map(([verdict, name]) => ({
    verdict,
    name: `osImageURL in a pool with the stream ${name}`,
    cluster: [
      o.clusterVersion('4.22.0'),
      { ...o.pool('worker'), spec: { ...o.pool('worker').spec, osImageStream: { name } } },
    ],
    create: mc({ osImageURL: 'registry.example/hunter2' }),
  })),
  ...[
    ['warned', '99-later', remote],
    ['denied', '00-earlier', remote],
    ['warned', '00-earlier', file({ contents: undefined })],
  ].map(([verdict, name, spec], index) => ({
    verdict,
    name: `a bad source, and the same file in ${name} (${index})`,
    cluster: [...cluster, o.machineConfig(name, source('data:,'))],
    create: mc(spec),
  })),

  ...['MachineConfig', 'MachineConfigPool'].map((kind) => ({
    verdict: 'warned',
    name: `a bad source, while ${kind}s cannot be read`,
    cluster,
    unreadable: [kind],
    cannotTell: true,
    create: mc(remote),
    says: ['Another MachineConfig may supply it'],
  })),
  ...CLASHES.flatMap(([name, verdict, earlier, mine, ...says]) => [
    {
      verdict,
      name,
      cluster: [...cluster, o.machineConfig('10-other', earlier)],
      create: mc(mine),
      says,
    },
    {
      verdict: 'allowed',
      name: `${name}, in another pool`,
      cluster: [...cluster, o.machineConfig('10-other', earlier, 'master')],
      create: mc(mine),
    },
    {
      verdict,
      name: `${name}, in a payload`,
      cluster: [o.nodePool('workers', ['mine'], { status: { version: '4.19.3' } })],
      create: o.payload('mine', o.machineConfig('10-other', earlier), mc(mine)),
    },
  ]),
  {
    verdict: 'allowed',
    name: 'a plain file over a gzipped one, once MCO resets the compression',
    cluster: [...on('4.20.0'), o.machineConfig('10-other', compressed)],
    create: mc(file()),
  },
  ...[
    ['denied', 700_000],
    ['allowed', 500_000],
  ].map(([verdict, bytes]) => ({
    verdict,
    name: `${bytes} bytes more in a pool that has 900000`,
    cluster: [...cluster, o.machineConfig('10-other', source(`data:,${'a'.repeat(900_000)}`))],
    create: mc(file({ path: '/etc/b', contents: { source: `data:,${'b'.repeat(bytes)}` } })),
  })),
  {
    verdict: 'warned',
    name: 'an edit that leaves a clash as it was',
    cluster: [...cluster, o.machineConfig('10-other', units(unit))],
    update: [mc(unitAsFile), mc({ ...unitAsFile, kernelArguments: ['a'] })],
    says: ['did not bring it'],
  },
  ...[
    ['denied', 'an edit', { update: [mc(file()), mc({})] }],
    ['warned', 'a delete', { delete: mc(file()) }],
  ].map(([verdict, name, write]) => ({
    verdict,
    name: `${name} uncovers the remote source of an earlier config`,
    cluster: [...cluster, o.machineConfig('10-other', remote)],
    ...write,
    says: ['never downloads', '10-other'],
  })),
  ...[
    ['denied', 'kernel-devel'],
    ['allowed', 'usbguard'],
  ].map(([verdict, extension]) => ({
    verdict,
    name: `a realtime pool comes to select a config with ${extension}`,
    cluster: [
      o.clusterVersion('4.19.3'),
      o.machineConfig('10-rt', { kernelType: 'realtime' }, 'edge'),
      mc({ extensions: [extension] }, 'tools'),
    ],
    update: [['edge'], ['edge', 'tools']].map((roles) =>
      o.pool('edge', { roles, metadata: { uid: undefined } }),
    ),
  })),

  ...newlySelectedCases('machineconfig-invalid', decimal),
  ...neverInTheWay(mc(decimal), mc(file()), cluster),
  {
    verdict: 'warned',
    name: 'a stored fault moves down its list',
    cluster,
    update: [mc(decimal), mc(o.withFiles(o.file('/etc/b'), o.file('/etc/a', { mode: 644 })))],
  },
  {
    verdict: 'denied',
    name: 'a second fault beside a stored one',
    cluster,
    update: [
      mc(decimal),
      mc(o.withFiles(o.file('/etc/b', { mode: 644 }), o.file('/etc/a', { mode: 644 }))),
    ],
  },
  {
    verdict: 'warned',
    name: 'the version is mended, and the mode is not yet',
    cluster,
    update: [mc(file({ mode: 644 }, '3.2')), mc(decimal)],
  },
  { verdict: 'warned', name: 'no pool selects it', cluster, create: mc(decimal, null) },
  {
    verdict: 'denied',
    name: 'it has a role, and its pool is yet to come',
    cluster,
    create: mc(decimal, 'infra'),
  },
  {
    verdict: 'denied',
    name: 'a pool selects it by another label',
    cluster: [
      { ...o.pool('edge'), spec: { machineConfigSelector: { matchLabels: { site: 'a' } } } },
    ],
    create: o.withMetadata(mc(decimal), { labels: { site: 'a' } }),
  },
  {
    verdict: 'denied',
    name: 'a relabel brings a stored fault into a pool',
    cluster,
    update: [mc(decimal, null), mc(decimal)],
  },
  {
    verdict: 'denied',
    name: 'a relabel moves it to another pool',
    cluster: [...cluster, o.pool('master')],
    update: [mc(decimal), mc(decimal, 'master')],
  },
  {
    verdict: 'warned',
    name: 'a relabel parks it',
    cluster,
    update: [mc(decimal), mc(decimal, 'parked')],
  },
  {
    verdict: 'allowed',
    name: 'a rendered config is re-created',
    cluster,
    create: o.rendered('rendered-worker-1', undefined, decimal),
  },
  {
    verdict: 'denied',
    name: 'an input is named like a rendered config',
    cluster,
    create: o.machineConfig('rendered-mine', decimal),
  },
  {
    verdict: 'denied',
    name: 'pools are unreadable',
    unreadable: ['MachineConfigPool', 'ClusterVersion'],
    cannotTell: true,
    create: mc(decimal),
  },
  {
    verdict: 'warned',
    name: 'gzip that inflates past the limit',
    cannotTell: true,
    cluster,
    create: mc(source(gzipped(Buffer.alloc(2 ** 25)), { compression: 'gzip' })),
  },
  {
    verdict: 'warned',
    name: 'a redacted copy',
    cannotTell: true,
    cluster,
    create: mc(units({ name: 'a.service', contents: { _REDACTED: 'x', length: 1 } })),
  },

  {
    verdict: 'denied',
    name: 'in a payload',
    ...inPool(decimal),
    says: ['ConfigMap mine data.config: spec.config.storage.files[0].mode', '644 is decimal'],
  },
  {
    verdict: 'allowed',
    name: 'in a ConfigMap that no pool references',
    create: inPool(decimal).create,
  },
  {
    verdict: 'denied',
    name: 'a pool gains that payload, and is told no value',
    cluster: [inPool(decimal).create],
    update: [o.nodePool('workers'), o.nodePool('workers', ['mine'])],
    says: ['files[0].mode'],
    omits: ['/etc/a', '420'],
  },
  { verdict: 'denied', name: 'a remote source in an in-place pool', ...inPool(remote, inPlace) },
  { verdict: 'warned', name: 'a remote source in a pool that replaces nodes', ...inPool(remote) },
  {
    verdict: 'denied',
    name: "Ignition 3.5 in a 4.18 pool's payload",
    ...inPool(o.ignition({}, '3.5.0'), { status: { version: '4.18.2' } }),
  },
  {
    verdict: 'allowed',
    name: "Ignition 3.5 in a 4.19 pool's payload",
    ...inPool(o.ignition({}, '3.5.0'), { status: { version: '4.19.0' } }),
  },
  {
    verdict: 'warned',
    name: 'Ignition 3.5 in the payload of a pool on its way to 4.19',
    ...inPool(o.ignition({}, '3.5.0'), {
      status: { version: '4.18.2', conditions: [o.condition('UpdatingVersion')] },
    }),
  },
  {
    verdict: 'allowed',
    name: 'an octal mode in a payload',
    cluster: inPool({}).cluster,
    create: o.payload('mine', inPool(file()).create.data.config.replace('420', '0644')),
  },
  {
    verdict: 'warned',
    name: 'a remote source that the next document overrides',
    ...inPool(remote, inPlace),
    create: o.payload('mine', mc(remote), o.machineConfig('60-later', source('data:,'))),
  },
  ...pair(
    'kernelArguments that are no list',
    { kernelArguments: 'hunter2' },
    { kernelArguments: ['hunter2'] },
  ),
  {
    verdict: 'warned',
    name: 'more values than the limit',
    cannotTell: true,
    cluster,
    create: mc(o.withFiles(...Array(20_000).fill({}))),
  },
  {
    verdict: 'warned',
    name: 'one of very many faults is mended',
    cluster,
    update: [0, 1].map((first) =>
      mc({ extensions: Array.from({ length: 150 }, (_, index) => `x${index}`).slice(first) }),
    ),
  },
  ...['https://me:hunter2@example.com/a', '/etc/https://hunter2', 'data:,hunter2'].map((path) => ({
    verdict: 'denied',
    name: `the URL ${path} as a path, which is not repeated`,
    cluster,
    create: mc(file({ path })),
  })),
  ...[
    ['etc/a', { says: ['Write "/etc/a"'] }],
    ['usr/bin/a', { omits: ['"/usr/bin/a"'] }],
    ['~/.ssh/a', { omits: ['"/~'] }],
  ].map(([path, wording]) => ({
    verdict: 'denied',
    name: `for ${path}, only a path that would pass is proposed`,
    cluster,
    create: mc(file({ path })),
    ...wording,
  })),
  {
    verdict: 'allowed',
    name: 'lists that a template left null',
    cluster,
    create: mc(o.ignition({ storage: { files: null }, passwd: { users: null } })),
  },
];
