import { unlessCannotTell } from '../kube/cannot-tell.ts';
import { Kinds } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/object.ts';
import type { ClusterView } from '../kube/view.ts';
import { describeHolders, readReferences } from '../mco/holders.ts';
import { machineConfigs } from '../mco/machine-configs.ts';
import { word } from '../text/escape.ts';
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
    const cached = await unlessCannotTell(heldConfigs(pool, view, 'cached'));
    const held = cached?.length ? cached : await heldConfigs(pool, view, 'confirmed');
    if (held.length === 0) return [];

    const name = word(pool.metadata.name);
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

async function heldConfigs(
  { metadata: pool }: KubeObject,
  view: ClusterView,
  how: 'cached' | 'confirmed',
): Promise<string[]> {
  const [configs, references] = await Promise.all([
    view[how](machineConfigs),
    readReferences((resource) => view[how](resource)),
  ]);
  const lines = configs.find(pool.uid).flatMap(({ name }) => {
    const others = references
      .holdersOf(name)
      .map((holders) =>
        holders.kind === Kinds.MachineConfigPool
          ? { ...holders, objects: holders.objects.filter((other) => other.name !== pool.name) }
          : holders,
      )
      .filter(({ objects }) => objects.length > 0);
    return describeHolders(others).map((line) => `${line} (${word(name)})`);
  });
  if (lines.length === 0 && references.gaps[0]) throw references.gaps[0];
  return lines;
}
