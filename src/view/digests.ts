import { machineConfigs, type MachineConfig } from '../kinds/machine-configs.ts';
import { digestConfig, type DigestedConfig } from '../mco/digest.ts';
import type { View } from './view.ts';

/** A cached record is replaced when its object changes, so a digest lasts as long as it is true. */
const digests = new WeakMap<MachineConfig, DigestedConfig>();

/** A listed MachineConfig without its contents, read once. Undefined if it has gone meanwhile. */
export async function digestStored(
  view: View,
  record: MachineConfig,
): Promise<DigestedConfig | undefined> {
  const known = digests.get(record);
  if (known) return known;
  const object = await view.get(machineConfigs, record);
  const digest = object && digestConfig(object);
  if (digest) digests.set(record, digest);
  return digest;
}
