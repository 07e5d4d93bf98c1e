import * as o from '../../support/objects.ts';

const [source, edited] = [250, 500].map((pods) => o.payload('mine', o.kubeletPayload(pods)));
const pool = (reason, message, config = ['mine'], spec) =>
  o.nodePool('workers', config, {
    spec,
    status: { conditions: [o.condition('UpdatingConfig', 'False', reason, message)] },
  });
const FAILED = 'InplaceUpgradeFailed';
const reason =
  'Node edge-1 in nodepool degraded: disk validation failed: expected target osImageURL "registry.example/hunter2"';

export const cases = [
  {
    verdict: 'warned',
    name: 'its ConfigMap is edited',
    cluster: [pool(FAILED, reason)],
    update: [source, edited],
    says: ['node edge-1', 'ostree-finalize-staged'],
  },
  {
    verdict: 'warned',
    name: 'an older operator names no node',
    cluster: [pool(FAILED, 'Updating Config, Target: 1a2b')],
    update: [source, edited],
    says: ['poolguard audit'],
  },
  {
    verdict: 'warned',
    name: 'its references change',
    update: [pool(FAILED, reason), pool(FAILED, reason, [])],
  },
  {
    verdict: 'allowed',
    name: 'it is scaled',
    update: [pool(FAILED, reason), pool(FAILED, reason, ['mine'], { replicas: 1 })],
  },
  {
    verdict: 'allowed',
    name: 'the pool is idle',
    cluster: [pool('AsExpected')],
    update: [source, edited],
  },
];
