import { setTimeout as sleep } from 'node:timers/promises';
import { create, locate } from '../sandbox/store.ts';
import { median, memoryMiB } from './measure.ts';
import { node } from './objects.ts';
import type { Rig } from './rig.ts';

/**
 * Each second: twenty Node updates, one Node replaced and ten denials; each ten, an allowed delete.
 * Returns the median resident memory of each fifth of the run.
 */
export async function soak(rig: Rig, minutes: number): Promise<number[]> {
  const { api } = rig.plane;
  const samples: number[] = [];
  for (let second = 0; second < minutes * 60; second++) {
    const pace = sleep(1000);
    for (let n = 0; n < 20; n++) {
      const body = {
        metadata: { annotations: { 'machineconfiguration.openshift.io/reason': `step ${second}` } },
      };
      await api.json(locate(node((second * 20 + n) % rig.nodes, '')), { method: 'PATCH', body });
    }
    const visitor = await create(api, node(1_000_000 + second, `rendered-visitor-${second}`));
    await api.json(locate(visitor), { method: 'DELETE' });
    for (let n = 0; n < 10; n++) await rig.deny('poolguard');
    if (second % 10 === 0) {
      await Promise.all([rig.allow('poolguard'), rig.guard?.metric('poolguard')]);
    }
    samples.push(memoryMiB(rig.guard?.child.pid).now);
    await pace;
  }
  const fifth = samples.length / 5;
  return [0, 1, 2, 3, 4].map((part) => median(samples.slice(part * fifth, (part + 1) * fifth)));
}
