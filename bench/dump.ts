import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { dump } from 'js-yaml';
import { run } from '../sandbox/processes.ts';
import { MCO_GROUP } from '../src/mco/names.ts';
import { record, timeCommand } from './measure.ts';
import { CLUSTER_VERSION, input, node, pool, rendered } from './objects.ts';
import { benchPlan } from './plan.ts';

/** Audits and plans against a must-gather of 2,000 Nodes, 500 configs of 200 KB, 100 inputs and 1 GB of logs, with one config lost. */
export async function benchDump(): Promise<void> {
  const root = mkdtempSync(join(tmpdir(), 'poolguard-bench-'));
  process.on('exit', () => rmSync(root, { recursive: true, force: true }));
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(root, 'dump', path)), { recursive: true });
    writeFileSync(join(root, 'dump', path), text);
  };

  const scoped = 'image/cluster-scoped-resources';
  const config = dump(rendered('NAME', 200), { lineWidth: -1 });
  for (let n = 0; n < 500; n++) {
    write(
      `${scoped}/${MCO_GROUP}/machineconfigs/rendered-worker-${n}.yaml`,
      config.replace('NAME', `rendered-worker-${n}`),
    );
  }
  for (let n = 0; n < 100; n++) {
    write(`${scoped}/${MCO_GROUP}/machineconfigs/50-input-${n}.yaml`, dump(input(`50-input-${n}`)));
  }
  write(`${scoped}/config.openshift.io/clusterversions/version.yaml`, dump(CLUSTER_VERSION));
  for (let n = 0; n < 2000; n++) {
    write(
      `${scoped}/core/nodes/worker-${n}.yaml`,
      dump(node(n, n === 0 ? 'rendered-worker-lost' : 'rendered-worker-0')),
    );
  }
  write(`${scoped}/${MCO_GROUP}/machineconfigpools/worker.yaml`, dump(pool('rendered-worker-0')));
  const log = Array.from({ length: 10_000 }, (_, n) =>
    `I0101 00:00:00.${n} sync.go:1] pass ${(n * 2_654_435_761).toString(36)} finished`.padEnd(99),
  ).join('\n');
  for (let n = 0; n < 1000; n++) {
    write(`image/namespaces/ns/pods/pod-${n}/main/main/logs/current.log`, log);
  }
  await run('tar', ['-czf', 'dump.tar.gz', 'dump'], { cwd: root });

  for (const from of ['dump', 'dump.tar.gz']) {
    const {
      stdout,
      seconds,
      peakMiB: peak,
    } = await timeCommand(['audit', '--from', join(root, from)]);
    if (!stdout.includes('rendered-worker-lost is gone')) {
      throw new Error(`the audit missed the lost config: ${stdout}`);
    }
    record(
      `\`audit --from ${from}\``,
      `${seconds.toFixed(1)} s, ${peak.toFixed(0)} MiB`,
      '15 s, 400 MiB',
      seconds < 15 && peak < 400,
    );
  }
  await benchPlan(join(root, 'dump'));
}
