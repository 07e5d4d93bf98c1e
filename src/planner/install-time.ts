import { machineConfigurations } from '../kinds/machine-configurations.ts';
import { CannotTell } from '../kube/cannot-tell.ts';
import { causesOf } from '../mco/diff.ts';
import type { DigestedConfig } from '../mco/digest.ts';
import {
  judgeSection,
  INSTALL_TIME_SECTIONS,
  isReconcilable,
  settingsOf,
  WAIVERS,
  type InstallTimeSection,
} from '../mco/reconcile.ts';
import type { RenderedConfig, Renders } from '../mco/render.ts';
import { getRecord, type View } from '../view/view.ts';
import type { Irreconcilable } from './pool-plan.ts';

/**
 * The changes between two renders that a running node cannot make.
 * @param readRunning Gives the config that the nodes run. It is called only if that matters.
 */
export async function irreconcilableChanges(
  view: View,
  { before, after }: Renders,
  readRunning: () => Promise<RenderedConfig>,
): Promise<Omit<Irreconcilable, 'joining'>[]> {
  const found: Omit<Irreconcilable, 'joining'>[] = [];
  for (const section of INSTALL_TIME_SECTIONS) {
    if (isReconcilable(before, after, section)) continue;
    const from = causesOf(before.inputs, after.inputs, (input) => partOf(input, section));
    try {
      const running = await readRunning();
      const effect = judgeSection(section, running, before, after);
      if (effect === 'none' || (await isWaived(view, section))) continue;
      const kept = settingsOf(after, section);
      const loses = [...settingsOf(running, section).keys()].some((setting) => !kept.has(setting));
      found.push({ section, effect, from, loses });
    } catch (thrown) {
      if (!(thrown instanceof CannotTell)) throw thrown;
      found.push({ section, effect: { cannotTell: thrown.message }, from, loses: false });
    }
  }
  return found;
}

/** What one config sets in a section, if anything. */
export function partOf(config: DigestedConfig, section: InstallTimeSection): unknown {
  if (section === 'fips') return config.fips || undefined;
  return config.entries.get(section)?.map(({ value }) => value);
}

/** Read by name, which the first release's manifests allow too. */
export async function isWaived(view: View, section: InstallTimeSection): Promise<boolean> {
  const waiver = WAIVERS[section];
  if (!waiver) return false;
  const configuration = await getRecord(view, machineConfigurations, { name: 'cluster' });
  return configuration?.waivedStorage.includes(waiver) ?? false;
}
