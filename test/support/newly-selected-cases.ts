import * as o from './objects.ts';
import * as p from './pool-objects.ts';

/** What holds when a write of a pool selects a stored MachineConfig with the `bad` spec. */
export function newlySelectedCases(id, bad) {
  const stored = o.machineConfig('50-stored', bad, 'extra');
  const infra = (...roles) =>
    p.pool('infra', { machineConfigSelector: p.expression(p.ROLE, 'In', ...roles) });
  const [narrow, wide] = [infra('worker', 'infra'), infra('worker', 'infra', 'extra')];
  const row = (verdict, name, write, config = stored) => ({
    verdict,
    name,
    cluster: [o.clusterVersion('4.19.3'), config],
    ...write,
  });
  const widen = { update: [narrow, wide] };
  return [
    {
      ...row('denied', 'a pool comes to select a stored fault', widen),
      says: ['would select MachineConfig 50-stored: spec.config'],
    },
    row('denied', 'a new pool selects a stored fault', { create: wide }),
    row('allowed', 'a pool lets go of it', { update: [wide, narrow] }),
    row('allowed', 'a pool that has it gains another role', {
      update: [infra('worker', 'extra'), wide],
    }),
    row('warned', 'a pool selects again what its nodes still have', {
      update: [{ ...narrow, status: { configuration: { source: [{ name: '50-stored' }] } } }, wide],
    }),
    row('warned', 'a mended selector selects it', { update: [infra('wroker'), wide] }),
    row(
      'overridden',
      'the stored config has the override',
      widen,
      o.annotated(stored, { 'poolguard.dev/allow': id }),
    ),
    row('allowed', 'a pool comes to select a sound config', widen, {
      ...stored,
      spec: o.ignition(),
    }),
    row(
      'allowed',
      'a new pool inherits a fault that worker has',
      { create: narrow },
      o.machineConfig('50-stored', bad),
    ),
  ];
}
