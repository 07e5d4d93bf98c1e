import { Kinds } from '../kube/kinds.ts';
import { machineConfigs } from '../mco/machine-configs.ts';
import { isRenderedConfig, poolInName } from '../mco/names.ts';
import { pools } from '../mco/pools.ts';
import { shellQuote } from '../text/escape.ts';
import { violation, type Rule } from './rule.ts';
import { holdersOfDeleted } from './shared/deleted-config.ts';

export const poolNotSettled: Rule = {
  id: 'pool-not-settled',
  action: 'deny',
  docs: {
    summary: 'Deleting an unreferenced rendered config while its pool is Updating or Degraded',
    prevents:
      'The loss of a config that a machine needs in a way that the API cannot show: one that is ' +
      'being provisioned names its config only after it has joined.',
    example: 'oc adm prune renderedmachineconfigs --confirm   # in the middle of a rollout',
    wayOut: 'Wait for the pool to settle. Deleting a rendered config never repairs a pool.',
  },
  matches: [{ kind: Kinds.MachineConfig, operations: ['DELETE'] }],
  guardsDelete: true,

  async review(change, view) {
    if (!isRenderedConfig(change.object.metadata)) return [];
    if ((await holdersOfDeleted(change, view)).length > 0) return [];

    const { name, owner } = machineConfigs.reduce(change.object);
    // A config that was restored by hand may have no owner.
    const pool = (await view.confirmed(pools)).get({ name: owner?.name ?? poolInName(name) ?? '' });
    if (!pool || pool.terminating || (owner && owner.uid !== pool.uid)) return [];
    if (!pool.updating && !pool.degraded) return [];
    return [
      violation(
        `MachineConfigPool ${shellQuote(pool.name)} is ${pool.degraded ? 'Degraded' : 'Updating'}, so ` +
          `a machine that is joining or rebooting may still need ${shellQuote(name)}.`,
        `Delete it once the pool has settled: oc wait mcp ${shellQuote(pool.name)} --for=condition=Updated --timeout=1h`,
      ),
    ];
  },
};
