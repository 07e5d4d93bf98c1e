import { newlySelectedCases } from '../../support/newly-selected-cases.ts';
import * as o from '../../support/objects.ts';
import { neverInTheWay } from '../../support/principles.ts';

const writing = (path, role) => o.machineConfig('50-mine', o.withFiles(o.file(path)), role);
const at = (verdict) => (path) => ({ verdict, name: path, create: writing(path) });

export const cases = [
  {
    ...at('denied')('/usr/bin/tool'),
    says: ['files[0].path ("/usr/bin/tool")', '"/usr/local/bin/tool"'],
  },
  {
    ...at('denied')('/usr/lib/systemd/system/a.service'),
    says: ['"/etc/systemd/system/a.service"'],
  },
  ...[
    '/usr/localx/a',
    '/usr/share/a',
    '/bin/a',
    '/sbin/a',
    '/lib/a',
    '/lib64/a',
    '/sysroot/a',
    '/ostree/a',
  ].map(at('denied')),
  ...[
    '/usr/local/bin/tool',
    '/etc/usr/a',
    '/var/a',
    '/opt/a',
    '/home/core/a',
    '/root/a',
    '/srv/a',
    '/mnt/a',
    '/binx/a',
    '/boot/a',
    '/run/a',
  ].map(at('allowed')),
  {
    verdict: 'denied',
    name: 'in spec 2',
    create: o.machineConfig(
      'old',
      o.ignition({ storage: { files: [o.file('/usr//bin/a')] } }, '2.2.0'),
    ),
  },
  { verdict: 'warned', name: 'no pool selects it', create: writing('/usr/bin/tool', null) },
  {
    verdict: 'overridden',
    name: 'on hosts with a writable /usr',
    create: o.annotated(writing('/usr/bin/tool'), {
      'poolguard.dev/allow': 'machineconfig-read-only-path',
    }),
  },
  ...newlySelectedCases('machineconfig-read-only-path', o.withFiles(o.file('/usr/bin/a'))),
  ...neverInTheWay(writing('/usr/bin/tool'), writing('/usr/local/bin/tool')),
  ...[
    ['denied', '/usr/bin/tool'],
    ['allowed', '/usr/local/bin/tool'],
  ].map(([verdict, path]) => ({
    verdict,
    name: `${path} in a payload`,
    cluster: [o.nodePool('workers', ['mine'])],
    create: o.payload('mine', writing(path)),
  })),
];
