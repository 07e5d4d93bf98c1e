import * as o from '../../support/objects.ts';
import { MCO_CONTROLLER } from '../../support/principles.ts';

const cluster = [o.pool('worker'), o.pool('infra')];
const mc = (spec, role) => o.machineConfig('50-mine', spec, role);
const writing = (...files) => mc(o.withFiles(...files));
const pair = (name, suspect, plain, ...says) => [
  { verdict: 'warned', name, cluster, create: suspect, says },
  { verdict: 'allowed', name: `${name}, mended`, cluster, create: plain },
];
const text = (path, contents) =>
  writing(o.file(path, { contents: { source: `data:;base64,${btoa(contents)}` } }));
const unit = (fields) => mc(o.ignition({ systemd: { units: [fields] } }));
const offline = (verdict, name, create, ...says) => ({
  verdict,
  name: `${name}, with no cluster`,
  source: 'manifests',
  create,
  says,
});
const link = mc(o.ignition({ storage: { links: [{ path: '/etc/a', target: '/etc/b' }] } }));
const generated = { [`${o.MCO}/generated-by-controller-version`]: 'abc' };

export const cases = [
  ...pair('no role', mc({}, null), mc({}), 'match no pool'),
  ...pair('a role that no pool has', mc({}, 'infar'), mc({}, 'infra'), '"infar"'),
  ...['/run/a', '/tmp/a', '/media/a', '/proc/a', '/sys/a', '/dev/a'].flatMap((path) =>
    pair(path, writing(o.file(path)), writing(o.file(`/var${path}`)), 'reboot'),
  ),
  ...['/boot/a', '/foo/x'].flatMap((path) =>
    pair(path, writing(o.file(path)), writing(o.file(`/var${path}`)), 'stock CoreOS'),
  ),
  ...pair(
    'an owner by an unusual name',
    writing(o.file('/etc/a', { user: { name: 'splunk' } })),
    writing(o.file('/etc/a', { user: { name: 'core' } })),
  ),
  ...pair(
    'a file under a file',
    writing(o.file('/etc/a'), o.file('/etc/a/b/c')),
    writing(o.file('/etc/a'), o.file('/etc/ab/c')),
  ),
  ...pair(
    "the kubelet's own file",
    writing(o.file('/etc/kubernetes/kubelet.conf')),
    writing(o.file('/etc/crio/crio.conf.d/99-mine')),
  ),
  ...pair('64k-pages', mc({ kernelType: '64k-pages' }), mc({ kernelType: 'realtime' }), 'aarch64'),
  ...pair(
    'a pinned OS image',
    mc({ osImageURL: 'registry.example/hunter2' }),
    mc({ osImageURL: '' }),
  ),
  ...pair(
    "a copy of one of MCO's",
    o.annotated(mc({}), generated),
    o.annotated(o.machineConfig('99-worker-generated-kubelet'), generated),
  ),
  ...[
    ['ipv6.disable=1', 'ipv6.disable=0'],
    ['quiet net.ifnames=0', 'quiet'],
    ['module_blacklist=hunter2,openvswitch', 'module_blacklist=nouveau'],
    ['systemd.mask=NetworkManager.service', 'systemd.mask=NetworkManager-wait-online.service'],
  ].flatMap(([bad, good], index) =>
    pair(
      `kernel argument ${index}`,
      mc({ kernelArguments: [bad] }),
      mc({ kernelArguments: [good] }),
      'off the network',
    ).map((row) => ({ ...row, omits: ['='] })),
  ),
  ...pair(
    'IPv6 turned off by sysctl',
    text('/etc/sysctl.d/9.conf', '# hunter2\nnet.ipv6.conf.all.disable_ipv6 = 1\n'),
    text('/etc/sysctl.d/9.conf', '# net.ipv6.conf.all.disable_ipv6 = 1\n'),
    'OVN-Kubernetes',
  ),
  ...pair(
    'a masked NetworkManager',
    unit({ name: 'NetworkManager.service', mask: true }),
    unit({ name: 'rpcbind.service', mask: true }),
  ),
  ...pair(
    'a registries.conf that is not TOML',
    text('/etc/containers/registries.conf', '[[registry]]\nlocation = hunter2\n'),
    text('/etc/containers/registries.conf', '[[registry]]\nlocation = "hunter2"\n'),
    'does not parse as TOML',
  ),
  ...pair(
    'a policy.json that is not JSON',
    text('/etc/containers/policy.json', '{"default": [hunter2]}'),
    text('/etc/containers/policy.json', '{"default": []}'),
    'does not parse as JSON',
  ),
  ...pair(
    'a misspelt key',
    mc(o.ignition({ storge: { files: [o.file('/etc/a')] } })),
    mc(o.ignition({ Storage: { files: [o.file('/etc/a')] } })),
    'spec.config.storge',
    'Did you mean storage?',
  ),
  ...pair(
    'a misplaced key',
    mc(o.ignition({ storage: { systemd: { units: [{ name: 'a.service' }] } } })),
    unit({ name: 'a.service' }),
    'may belong at spec.config.systemd',
  ),
  ...pair(
    'a key of spec 2 that loses its effect',
    unit({ name: 'a.service', enable: true }),
    mc(
      o.ignition({ networkd: {}, storage: { files: [o.file('/etc/a', { filesystem: 'root' })] } }),
    ),
    'Did you mean enabled?',
  ),
  ...pair(
    'a key that may be a line of a file',
    writing(o.file('/etc/a', { hunter2: 'a' })),
    writing(o.file('/etc/a', { hunter2: null })),
    'files[0] holds a field',
  ),
  offline('warned', 'a link', link, 'storage.links', 'installed'),
  offline('warned', 'a second user', mc(o.ignition({ passwd: { users: [{ name: 'admin' }] } }))),
  offline(
    'allowed',
    "core's key",
    mc(o.ignition({ passwd: { users: [{ name: 'core', sshAuthorizedKeys: ['a'] }] } })),
  ),
  { ...offline('allowed', 'a role that no pool has', mc({}, 'edge')), cluster },
  offline('allowed', 'no role', mc({}, null)),
  {
    verdict: 'allowed',
    name: 'a link, which a cluster has another rule for',
    cluster,
    create: link,
  },
  ...[
    ['warned', 'ipv6.disable=1'],
    ['allowed', 'nosmt'],
  ].map(([verdict, argument]) => ({
    verdict,
    name: `${argument} in a payload`,
    cluster: [o.nodePool('workers', ['mine'])],
    create: o.payload('mine', mc({ kernelArguments: [argument] }, null)),
  })),
  {
    verdict: 'allowed',
    name: 'a rendered config, which has no role',
    cluster,
    create: o.rendered('rendered-worker-1'),
  },
  {
    verdict: 'allowed',
    name: 'the platform writes it',
    cluster,
    create: mc({}, null),
    user: MCO_CONTROLLER,
  },
];
