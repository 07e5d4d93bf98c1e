import * as o from './objects.ts';

export const MCO_CONTROLLER = {
  username: 'system:serviceaccount:openshift-machine-config-operator:machine-config-controller',
  groups: [],
};

/**
 * What holds for every rule that denies content: a stored fault blocks no edit, repair or delete,
 * and the platform is never denied. `good` is `bad` with its fault mended.
 */
export function neverInTheWay(bad, good, cluster = []) {
  const relabelled = o.withMetadata(bad, { labels: { ...bad.metadata.labels, team: 'a' } });
  const finalized = o.terminating(bad);
  return [
    { verdict: 'denied', name: 'an edit that brings the fault', cluster, update: [good, bad] },
    { verdict: 'allowed', name: 'an edit that mends the fault', cluster, update: [bad, good] },
    {
      verdict: 'warned',
      name: 'an edit that leaves a stored fault',
      cluster,
      update: [bad, relabelled],
      says: ['did not bring it'],
    },
    {
      verdict: 'warned',
      name: 'dropping a finalizer',
      cluster,
      update: [finalized, o.withMetadata(finalized, { finalizers: [] })],
    },
    { verdict: 'allowed', name: 'deleting it', cluster, delete: bad },
    {
      verdict: 'allowed',
      name: 'the platform writes it',
      cluster,
      create: bad,
      user: MCO_CONTROLLER,
    },
  ];
}
