import * as o from '../../support/objects.ts';

const [OLD, NEW] = ['rendered-worker-1', 'rendered-worker-2'];
const cluster = [o.rendered(NEW)];
const row = (verdict, name, annotations, rest) => ({
  verdict,
  name,
  cluster,
  update: [
    o.settledNode('a', OLD),
    o.node('a', { currentConfig: OLD, desiredConfig: OLD, ...annotations }),
  ],
  ...rest,
});

export const cases = [
  row(
    'denied',
    'desiredConfig names nothing',
    { desiredConfig: 'rendered-typo' },
    { says: ['desiredConfig would name "rendered-typo"'] },
  ),
  row('denied', 'currentConfig names nothing', { currentConfig: 'rendered-typo' }),
  row(
    'denied',
    'it names a drain token',
    { currentConfig: `uncordon-${NEW}` },
    { says: ['drain token'] },
  ),
  row('denied', 'it names a path', { currentConfig: `../machineconfigs/${NEW}` }),
  row('allowed', 'it names a config that exists, while the other is still missing', {
    desiredConfig: NEW,
  }),
  row('allowed', 'something else changes', { state: 'Done' }),
  row('allowed', 'the annotation is removed', { desiredConfig: undefined }),
  row('allowed', 'the annotation is emptied', { desiredConfig: '' }),
  row(
    'allowed',
    'the daemon writes it',
    { desiredConfig: 'rendered-typo' },
    { user: { username: 'system:node:a', groups: ['system:nodes'] } },
  ),
  row(
    'warned',
    'MachineConfigs are unreadable',
    { desiredConfig: 'rendered-typo' },
    { unreadable: ['MachineConfig'], cannotTell: true },
  ),
];
