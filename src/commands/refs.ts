import { Kinds } from '../kube/kinds.ts';
import { readObject } from '../kube/object.ts';
import type { View } from '../view/view.ts';
import { describeHolders, readReferences } from '../mco/holders.ts';
import { machineConfigs, type MachineConfig } from '../mco/machine-configs.ts';
import { isRendered, isRenderedConfig, poolInName } from '../mco/names.ts';
import { RULES } from '../rules/index.ts';
import { ownRequest } from '../engine/decision.ts';
import type { Policy } from '../engine/policy.ts';
import { review } from '../engine/review.ts';

export interface Holding {
  readonly pool: string;
  readonly name: string;
  readonly status: 'in use' | 'safe' | 'wait' | 'cannot tell' | 'missing' | 'deleting';
  /** Its holders, or why it is not safe although it has none. */
  readonly details: readonly string[];
  /** Every holder, where `details` names a few. */
  readonly holders: readonly { kind: string; name: string; field: string }[];
}

const DELETE_GUARDS: Policy = {
  rules: RULES.filter((rule) => rule.guardsDelete),
  mode: 'enforce',
  actions: new Map(),
  platformUsers: [],
};

/** Each rendered config, and each config that is held, with what a delete of it would meet. */
export async function holdings(view: View, time: Date): Promise<Holding[]> {
  const configs = await view.cached(machineConfigs);
  const references = await readReferences((resource) => view.cached(resource));
  const rendered = configs.all().filter(isRenderedConfig);
  const held = references.configs().filter((name) => configs.get({ name }) ?? isRendered(name));

  const rows: Holding[] = [];
  for (const name of new Set([...rendered.map((config) => config.name), ...held])) {
    const config = configs.get({ name });
    const holders = references.holdersOf(name);
    const row = {
      pool: config?.owner?.name ?? poolInName(name) ?? '',
      name,
      details: describeHolders(holders),
      holders: holders.flatMap(({ kind: { kind }, field, objects }) =>
        objects.map((holder) => ({ kind, name: holder.name, field })),
      ),
    };
    if (!config) rows.push({ ...row, status: 'missing' });
    else if (config.terminating) rows.push({ ...row, status: 'deleting' });
    else {
      rows.push({
        ...row,
        ...(row.details.length > 0 ? { status: 'in use' } : await tryDelete(config, view, time)),
      });
    }
  }
  return rows.sort((a, b) => (`${a.pool} ${a.name}` < `${b.pool} ${b.name}` ? -1 : 1));
}

/** Without the config's annotations: an override makes a delete pass, but does not make it safe. */
async function tryDelete(
  { name, owner }: MachineConfig,
  view: View,
  time: Date,
): Promise<Pick<Holding, 'status' | 'details'>> {
  const config = readObject({ metadata: { name, ownerReferences: owner && [owner] } });
  const request = ownRequest('DELETE', Kinds.MachineConfig, config, time);
  const refusal = (await review(request, view, DELETE_GUARDS)).results.find(
    ({ outcome }) => outcome === 'denied',
  );
  if (!refusal) return { status: 'safe', details: [] };
  return { status: refusal.undecided ? 'cannot tell' : 'wait', details: [refusal.message] };
}
