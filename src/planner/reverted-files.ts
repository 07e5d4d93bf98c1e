import { machineConfigs } from '../kinds/machine-configs.ts';
import { unlessCannotTell } from '../kube/cannot-tell.ts';
import type { DigestedConfig } from '../mco/digest.ts';
import { isRevertedTo, settingsIn } from '../mco/file-settings.ts';
import { inputsNamed, render } from '../mco/render.ts';
import type { Planning } from './planning.ts';
import type { Transition } from './plan-transition.ts';

/**
 * The generated files that a transition takes back to what every node still has. Digests cannot
 * show that, because a stand-in lacks what MCO's template adds, so this reads the configs.
 */
export async function revertedFiles(
  { from, to, taken = [] }: Transition,
  { view, generated, settings }: Planning,
): Promise<string[]> {
  if (taken.length === 0 || generated.size === 0) return [];
  const release = Math.max(...settings.releases);
  const [before, after] = [render(from, release), render(to, release)];
  const stored = ({ name }: DigestedConfig): Promise<object | undefined> =>
    unlessCannotTell(view.get(machineConfigs, { name }));
  const running = await Promise.all(taken.map(stored));

  const reverted: string[] = [];
  for (const path of after.entries['storage.files'].keys()) {
    const [was, is] = [before, after].map((config) =>
      inputsNamed(config, config.entries['storage.files'].get(path)?.from ?? []).at(-1),
    );
    if (!was?.standIn || !is?.standIn) continue;
    const standIns = {
      before: settingsIn(was.standIn.manifest, path),
      after: settingsIn(is.standIn.manifest, path),
    };
    const current = settingsIn(await stored(was), path);
    if (running.every((config) => isRevertedTo(settingsIn(config, path), current, standIns))) {
      reverted.push(path);
    }
  }
  return reverted;
}
