import { writeFileSync } from 'node:fs';
import { record, timeCommand } from './measure.ts';
import { input } from './objects.ts';

/** Plans one new MachineConfig against the large dump. */
export async function benchPlan(dump: string): Promise<void> {
  const manifest = `${dump}-change.json`;
  writeFileSync(manifest, JSON.stringify(input('60-new')));
  const { stdout, seconds, peakMiB } = await timeCommand(['plan', '-f', manifest, '--from', dump]);
  if (!/^worker +reboot +2000 nodes/.test(stdout)) throw new Error(`the plan is wrong: ${stdout}`);
  record(
    '`plan --from dump`',
    `${seconds.toFixed(1)} s, ${peakMiB.toFixed(0)} MiB`,
    '6 s',
    seconds < 6,
  );
}
