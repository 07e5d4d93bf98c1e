import * as o from '../../support/objects.ts';

const NAME = 'rendered-infra-1a2b3c';
const infra = o.pool('infra', { spec: NAME, status: NAME });
const config = o.rendered(NAME, infra);
const onIt = o.settledNode('a', NAME);
const row = (verdict, name, others, rest) => ({
  verdict,
  name,
  cluster: [config, ...others],
  delete: infra,
  ...rest,
});

export const cases = [
  row('denied', 'a Node is on its config', [onIt], {
    says: [NAME, 'Node a', 'oc delete mcp infra --cascade=orphan'],
  }),
  row('denied', 'in the foreground', [onIt], { cascade: 'Foreground' }),
  row('denied', 'a build needs its config', [o.build('b', NAME)], { says: ['MachineOSBuild b'] }),
  row('denied', 'another pool names its config', [o.pool('edge', { status: NAME })], {
    says: ['MachineConfigPool edge: status'],
    omits: ['MachineConfigPool infra:'],
  }),
  row('denied', 'a Node has the name of the pool', [o.settledNode('infra', NAME)]),
  row('allowed', 'only the pool itself holds it', []),
  row('allowed', 'with --cascade=orphan', [onIt], { cascade: 'Orphan' }),
  row('allowed', 'the pool has the orphan finalizer', [onIt], {
    delete: o.withMetadata(infra, { finalizers: ['orphan'] }),
  }),
  row('denied', 'the request overrules that finalizer', [onIt], {
    delete: o.withMetadata(infra, { finalizers: ['orphan'] }),
    cascade: 'Background',
  }),
  row('allowed', 'the held config only has its name', [], { cluster: [o.rendered(NAME), onIt] }),
  row('overridden', 'by the annotation', [onIt], {
    delete: o.annotated(infra, { 'poolguard.dev/allow': 'pool-in-use' }),
    says: ['in use stay', 'foreground delete waits'],
  }),
  row('denied', 'Nodes are unreadable', [], { unreadable: ['Node'], cannotTell: true }),
  row('denied', 'a held config is unreadable', [], {
    cluster: [onIt],
    unreadable: ['MachineConfig'],
    cannotTell: true,
  }),
];
