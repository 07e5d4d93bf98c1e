import * as o from '../../support/objects.ts';
import { MCO_CONTROLLER } from '../../support/principles.ts';

const config = o.rendered('rendered-worker-1');
const edited = { ...config, spec: o.withFiles(o.file('/etc/a')) };

export const cases = [
  { verdict: 'warned', name: 'its spec', update: [config, edited], says: ['starts no rollout'] },
  ...['generated-by-controller-version', 'release-image-version'].map((key) => ({
    verdict: 'warned',
    name: key,
    update: [config, o.annotated(config, { [`${o.MCO}/${key}`]: 'other' })],
    says: ['Keep the old values'],
  })),
  {
    verdict: 'allowed',
    name: 'another annotation',
    update: [config, o.annotated(config, { note: 'a' })],
  },
  {
    verdict: 'allowed',
    name: 'its finalizers',
    update: [o.withMetadata(config, { finalizers: ['example.com/a'] }), config],
  },
  { verdict: 'allowed', name: 'MCO edits it', update: [config, edited], user: MCO_CONTROLLER },
  { verdict: 'allowed', name: 'it is re-created', create: edited },
  {
    verdict: 'allowed',
    name: 'an input is edited',
    update: [o.machineConfig('50-a'), o.machineConfig('50-a', edited.spec)],
  },
];
