import { Kinds } from '../kube/kinds.ts';
import type { View } from '../view/view.ts';
import { describeHolders, readReferences } from '../mco/holders.ts';
import { machineConfigNodes } from '../mco/machine-config-nodes.ts';
import { FINALIZER, hasFinalizer, machineConfigs } from '../mco/machine-configs.ts';
import { nodes } from '../mco/nodes.ts';
import { shellQuote } from '../text/escape.ts';
import { listing, named } from '../text/phrases.ts';
import { asGap, warning, violation, type Finding, type Rule } from './rule.ts';
import { holdersOfDeleted } from './shared/deleted-config.ts';

export const renderedConfigInUse: Rule = {
  id: 'rendered-config-in-use',
  action: 'deny',
  docs: {
    summary: 'Deleting a MachineConfig that a Node, a pool or an unfinished build still names',
    prevents:
      'Nodes that go Degraded, machines that cannot boot and upgrades that stop, all for a config ' +
      'that MCO cannot render again. A name that only a MachineConfigNode holds is a warning.',
    example: 'oc delete mc rendered-worker-4577d3da1cbbf95a97e61bdfcf052939',
    wayOut:
      'To roll back, delete the MachineConfig that you added. To tidy up, wait until ' +
      '`poolguard refs` shows the config as safe.',
  },
  matches: [{ kind: Kinds.MachineConfig, operations: ['DELETE'] }],
  guardsDelete: true,

  async review(change, view) {
    const { name } = change.object.metadata;
    const holders = await holdersOfDeleted(change, view);
    // These copies never block a delete, so being unable to read them must not either.
    if (holders.length === 0) return staleCopies(view, name).catch(asGap);
    const finding = violation(
      listing(`${shellQuote(name)} is still needed by:`, describeHolders(holders)),
      'To roll back, delete the MachineConfig that you added and let the pool move.',
    );
    return [{ ...finding, aftermath: 'To find what breaks and repair it: poolguard audit' }];
  },

  async audit(view) {
    const references = await readReferences((resource) => view.cached(resource));
    return (await view.cached(machineConfigs))
      .all()
      .filter((config) => config.terminating && hasFinalizer(config))
      .map(({ name }) => {
        const holders = describeHolders(references.holdersOf(name));
        const kept = `${shellQuote(name)} was deleted, and only the finalizer ${FINALIZER} keeps it`;
        const finding =
          holders.length > 0
            ? warning(
                listing(`${kept} for:`, holders),
                'It goes when they have moved on. Until then, do not remove the finalizer.',
              )
            : warning(
                `${kept}, though nothing that could be read needs it.`,
                'If poolguard no longer runs with that mutation: poolguard release-finalizers',
              );
        return { ...finding, object: { kind: 'MachineConfig', name } };
      });
  },
};

async function staleCopies(view: View, config: string): Promise<Finding[]> {
  const existing = await view.confirmed(nodes);
  const copies = (await view.cached(machineConfigNodes))
    .find(config)
    .filter((copy) => existing.get(copy));
  if (copies.length === 0) return [];
  return [
    warning(
      `${shellQuote(config)} is still named by ${named('MachineConfigNode', copies)}, but by no Node.`,
      'Nothing reads a config through those copies. To compare: oc get machineconfignodes',
    ),
  ];
}
