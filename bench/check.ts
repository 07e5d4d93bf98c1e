import { BUNDLE } from '../sandbox/poolguard.ts';
import { run } from '../sandbox/processes.ts';
import { MCO_GROUP } from '../src/mco/names.ts';
import { median, record } from './measure.ts';
import { hostedPool, rendered } from './objects.ts';

const MANIFESTS = {
  NodePools: (index: number) => hostedPool(index).slice(0, 2),
  MachineConfigs: (index: number) => [
    rendered(`50-worker-${index}`, 2, { [`${MCO_GROUP}/role`]: 'worker' }),
  ],
};

/** Times `check` and `plan` on some manifests, and on ten times as many. */
export async function benchCheck(few = 200): Promise<void> {
  for (const [what, make] of Object.entries(MANIFESTS)) {
    for (const command of ['check', 'plan']) {
      const small = await secondsFor(command, few, make);
      const large = await secondsFor(command, 10 * few, make);
      record(
        `\`${command}\`, ${few} and ${(10 * few).toLocaleString('en')} ${what}`,
        `${small.toFixed(1)} s and ${large.toFixed(1)} s: ${(large / small).toFixed(1)}×`,
        '10×',
        large <= 10 * small,
      );
    }
  }
}

async function secondsFor(
  command: string,
  length: number,
  make: (index: number) => object[],
): Promise<number> {
  const objects = Array.from({ length }, (_, index) => make(index)).flat();
  const input = objects.map((object) => JSON.stringify(object)).join('\n---\n');
  const samples: number[] = [];
  while (samples.length < 3) {
    const began = performance.now();
    const args = [BUNDLE, command, '-f', '-', '--release', '4.20'];
    const { status, stderr } = await run(process.execPath, args, { input });
    if (status !== 0) throw new Error(`${command} exited with ${String(status)}: ${stderr}`);
    samples.push((performance.now() - began) / 1000);
  }
  return median(samples);
}
