import * as v from 'valibot';
import { Kinds } from '../kube/kinds.ts';
import { list, read, section } from '../kube/shape.ts';
import type { View } from '../view/view.ts';
import type { Section } from './install-time.ts';

/** The names under which a MachineConfiguration can waive a section. */
const WAIVERS: Partial<Record<Section, string>> = {
  'storage.disks': 'Disks',
  'storage.filesystems': 'FileSystems',
  'storage.raid': 'Raid',
};
const waivers = v.object({
  spec: section({ irreconcilableValidationOverrides: section({ storage: list(v.string()) }) }),
});

/** Whether MCO has been told to put up with changes of an install-time section. */
export async function isWaived(name: Section, view: View): Promise<boolean> {
  const waiver = WAIVERS[name];
  if (!waiver) return false;
  const configuration = await view.fetch(Kinds.MachineConfiguration, { name: 'cluster' });
  const { spec } = read(waivers, configuration ?? {}, 'the MachineConfiguration');
  return spec.irreconcilableValidationOverrides.storage.includes(waiver);
}
