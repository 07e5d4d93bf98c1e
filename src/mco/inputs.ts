import { machineConfigs } from '../kinds/machine-configs.ts';
import type { Pool } from '../kinds/pools.ts';
import type { KubeObject } from '../kube/object.ts';
import { selects } from '../kube/selector.ts';
import { CONSISTENT, type View } from '../view/view.ts';
import { ROLE_LABEL } from './names.ts';

export function isInputOf(pool: Pool, machineConfig: KubeObject | undefined): boolean {
  return (
    machineConfig !== undefined &&
    selects(pool.machineConfigSelector, machineConfig.metadata.labels)
  );
}

/** The bodies of the other MachineConfigs that a pool merges, read live. */
export async function otherInputs(view: View, pool: Pool, except?: string): Promise<KubeObject[]> {
  const selected = (await view.list(machineConfigs, CONSISTENT))
    .list()
    .filter(({ name, labels }) => name !== except && selects(pool.machineConfigSelector, labels));
  const bodies = await Promise.all(selected.map((config) => view.get(machineConfigs, config)));
  return bodies.filter((body) => body !== undefined);
}

/** Later ones win. Workers' go first, so that a custom pool's own configs override them. */
export function inMergeOrder(inputs: readonly KubeObject[]): KubeObject[] {
  const rank = ({ metadata }: KubeObject): string =>
    `${metadata.labels[ROLE_LABEL] === 'worker' ? 0 : 1}${metadata.name}`;
  return inputs.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1));
}
