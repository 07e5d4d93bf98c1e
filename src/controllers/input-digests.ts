import { INPUTS, machineConfigs } from '../kinds/machine-configs.ts';
import { unlessCannotTell } from '../kube/cannot-tell.ts';
import { pause } from '../kube/client/timing.ts';
import { digestStored } from '../view/digests.ts';
import type { LiveCluster } from '../view/live/live-cluster.ts';
import type { View } from '../view/view.ts';

const PASS_EVERY_MS = 250;
const RETRY_MS = 10_000;
const READ_BUDGET_MS = 10_000;

/** Reads each input MachineConfig when it changes, so that no write has to wait for that. */
export async function keepInputsDigested(cluster: LiveCluster, stop: AbortSignal): Promise<void> {
  while (!stop.aborted) {
    const done = await unlessCannotTell(digestInputs(cluster.viewFor(READ_BUDGET_MS)));
    await pause(done || !cluster.started ? PASS_EVERY_MS : RETRY_MS, stop);
  }
}

async function digestInputs(view: View): Promise<true> {
  const inputs = (await view.list(machineConfigs)).byIndex(INPUTS);
  for (const input of inputs) await digestStored(view, input);
  return true;
}
