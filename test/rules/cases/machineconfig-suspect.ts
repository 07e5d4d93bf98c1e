import * as o from '../../support/objects.ts';
import { MCO_CONTROLLER } from '../../support/principles.ts';

const cluster = [o.pool('worker'), o.pool('infra')];
const mc = (spec, role) => o.machineConfig('50-mine', spec, role);
const writing = (...files) => mc(o.withFiles(...files));
const pair = (name, suspect, plain, ...says) => [
  { verdict: 'warned', name, cluster, create: suspect, says },
  { verdict: 'allowed', name: `${name}, mended`, cluster, create: plain },
];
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
