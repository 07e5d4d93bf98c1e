import { Kinds } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/object.ts';
import { selects } from '../kube/selector.ts';
import type { View } from '../view/view.ts';
import { machineConfigs } from './machine-configs.ts';
import { ROLE_LABEL } from './names.ts';
import { pools, type Pool } from './pools.ts';

export function isInputOf(pool: Pool, machineConfig: KubeObject | undefined): boolean {
  return machineConfig !== undefined && selects(pool.selector, machineConfig.metadata.labels);
}

export async function poolsSelecting(view: View, machineConfig: KubeObject): Promise<Pool[]> {
  return (await view.cached(pools))
    .all()
    .filter((pool) => !pool.terminating && isInputOf(pool, machineConfig));
}

/** The bodies of the other MachineConfigs that a pool merges, read live. */
export async function otherInputs(view: View, pool: Pool, except?: string): Promise<KubeObject[]> {
  const selected = (await view.confirmed(machineConfigs))
    .all()
    .filter(({ name, labels }) => name !== except && selects(pool.selector, labels));
  const bodies = await Promise.all(
    selected.map((config) => view.fetch(Kinds.MachineConfig, config)),
  );
  return bodies.filter((body) => body !== undefined);
}

/** Later ones win. Workers' go first, so that a custom pool's own configs override them. */
export function inMergeOrder(inputs: readonly KubeObject[]): KubeObject[] {
  const rank = ({ metadata }: KubeObject): string =>
    `${metadata.labels[ROLE_LABEL] === 'worker' ? 0 : 1}${metadata.name}`;
  return inputs.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1));
}
