import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as o from '../support/objects.ts';
import { decide } from '../support/rule-table.ts';

const cases = readFileSync(
  new URL('../fixtures/golden/validation-cases.jsonl', import.meta.url),
  'utf8',
)
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

/** The one config of the pool that each case was added to. */
const base = o.ignition({
  storage: { files: [o.file('/etc/base', { overwrite: true })] },
  systemd: { units: [{ name: 'base.service', contents: '[Service]\nExecStart=/bin/true\n' }] },
  passwd: { users: [{ name: 'core', sshAuthorizedKeys: ['ssh-ed25519 base'] }] },
});
const pool = o.pool('worker', { spec: 'rendered-worker-1', status: 'rendered-worker-1' });
const stored = [
  pool,
  o.settledNode('worker-0', 'rendered-worker-1'),
  o.machineConfig('00-worker', base),
  o.rendered('rendered-worker-1', pool, base),
];

/** What poolguard refuses beyond MCO, it refuses on every release. */
function expected({ should, mco, otherReleases }, branch) {
  const other = otherReleases?.[branch];
  if (!other || (should === 'deny' && mco.accepted)) return should;
  return other.accepted ? 'pass' : 'deny';
}

test.each([
  ['4.18', '4.18.0'],
  ['4.19', '4.19.0'],
  ['4.20', '4.20.0'],
  ['4.21', '4.21.0'],
  ['4.22', '4.22.0'],
  ['main', '5.1.0'],
])("all the rules together give MCO's verdict on %s", async (branch, version) => {
  const wrong = [];
  const judged = cases.filter(({ should }) => should !== 'either');
  for (const row of judged) {
    const cluster = [...stored, o.clusterVersion(version)];
    const { verdict, findings, bugs } = await decide({ cluster, create: row.machineConfig });
    if (bugs.size > 0 || (verdict === 'denied' ? 'deny' : 'pass') !== expected(row, branch)) {
      wrong.push([row.name, verdict, ...findings.map(({ message }) => message)].join(' | '));
    }
  }
  expect(judged.length).toBeGreaterThan(500);
  expect(wrong).toEqual([]);
});
