import { unlessCannotTell } from '../kube/cannot-tell.ts';
import { Kinds } from '../kube/kinds.ts';
import type { View } from '../view/view.ts';
import { describeHolders, readReferences, type References } from '../mco/holders.ts';
import { machineConfigs } from '../mco/machine-configs.ts';
import type { Pool } from '../mco/pools.ts';
import { shellQuote } from '../text/escape.ts';
import { listing } from '../text/phrases.ts';
import { violation, type Change, type Rule } from './rule.ts';

export const poolInUse: Rule = {
  id: 'pool-in-use',
  action: 'deny',
  docs: {
    summary: 'Deleting a MachineConfigPool whose rendered configs are still in use',
    prevents:
      "The garbage collector deletes a pool's rendered configs with it. Nodes that are still on " +
      'one go Degraded, and cannot move to another pool.',
    example: 'oc delete mcp infra   # while a node still runs rendered-infra-…',
    wayOut:
      'Unlabel its nodes, wait until each has left its config, then delete the pool. ' +
      '`--cascade=orphan` passes, because it keeps the configs.',
  },
  matches: [{ kind: Kinds.MachineConfigPool, operations: ['DELETE'] }],
  guardsDelete: true,

  async review(change, view) {
    if (keepsConfigs(change)) return [];
    const pool = change.object;
    const held = await heldConfigs(pool.metadata, view);
    if (held.length === 0) return [];

    const name = shellQuote(pool.metadata.name);
    const finding = violation(
      listing(`Deleting MachineConfigPool ${name} deletes its configs, still needed by:`, held),
      'Move its nodes to another pool first, and wait until they have updated.\n' +
        `To delete the pool and keep its configs: oc delete mcp ${name} --cascade=orphan`,
    );
    const aftermath = 'Held configs stay until released, and a foreground delete waits for them.';
    return [{ ...finding, aftermath }];
  },
};

function keepsConfigs({ cascade, object }: Change): boolean {
  if (cascade) return cascade === 'Orphan';
  // With no policy in the request, the API server follows this finalizer.
  return object.metadata.finalizers.includes('orphan');
}

type PoolIdentity = Pick<Pool, 'name' | 'uid'>;

/** One line for each holder of a config that the pool owns. */
async function heldConfigs(pool: PoolIdentity, view: View): Promise<string[]> {
  const cached = await readReferences((resource) => view.cached(resource));
  const owned = (await unlessCannotTell(view.cached(machineConfigs)))?.find(pool.uid) ?? [];
  const known = owned.flatMap(({ name }) => holdersBesides(pool, cached, name));
  if (known.length > 0) return known;

  // Few configs are held, and reading those costs far less than listing every one.
  const references = await readReferences((resource) => view.confirmed(resource));
  const perConfig = references
    .configs()
    .sort()
    .map(async (name) => {
      const lines = holdersBesides(pool, references, name);
      const config = lines.length > 0 && (await view.fetch(Kinds.MachineConfig, { name }));
      return config && machineConfigs.reduce(config).owner?.uid === pool.uid ? lines : [];
    });
  const confirmed = (await Promise.all(perConfig)).flat();
  if (confirmed.length === 0 && references.gaps[0]) throw references.gaps[0];
  return confirmed;
}

function holdersBesides(pool: PoolIdentity, references: References, config: string): string[] {
  const others = references
    .holdersOf(config)
    .map((holders) =>
      holders.kind === Kinds.MachineConfigPool
        ? { ...holders, objects: holders.objects.filter(({ name }) => name !== pool.name) }
        : holders,
    )
    .filter(({ objects }) => objects.length > 0);
  return describeHolders(others).map((line) => `${line} (${shellQuote(config)})`);
}
