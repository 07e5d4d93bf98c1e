import { expect, test } from 'vitest';
import { RULES } from '../../src/rules/index.ts';
import { expectOk, expectOneLineFailure, poolguard } from '../support/cluster.ts';
import * as o from '../support/objects.ts';
import { scratch, toYaml } from '../support/scratch.ts';

const CLUSTER = ['--from', 'examples/cluster.yaml'];
const NAME = 'rendered-worker-1';

test('the table', async () => {
  expect(expectOk(await poolguard(['refs', ...CLUSTER])).stdout.split('\n')).toEqual([
    'POOL    CONFIG                    STATUS  HELD BY',
    'worker  rendered-worker-09c2e1b8  safe',
    'worker  rendered-worker-4577d3da  in use  MachineConfigPool worker: spec.configuration.name, status.configuration.name',
    '                                          3 Nodes (worker-0, worker-1, worker-2): currentConfig, desiredConfig',
    '',
  ]);
});

test('one config shows every holder', async () => {
  const input = toYaml([
    o.rendered(NAME),
    ...[...'abcde'].map((name) => o.node(name, { currentConfig: NAME })),
  ]);
  const { stdout } = await poolguard(['refs', NAME, '--from', '-'], { input });
  expect(stdout).toMatch(
    /^rendered-worker-1: in use\n\nKIND +NAME +FIELD\n(Node +[a-e] +currentConfig\n){5}$/,
  );
});

const whole = [o.rendered(NAME), o.node('a'), o.build('done', NAME, { conditions: ['Succeeded'] })];
test.each([
  ['safe', [...whole, o.pool('worker')]],
  ['wait', [...whole, o.pool('worker', { conditions: ['Updating'] })]],
  ['cannot tell', whole],
  [
    'in use',
    [
      o.annotated(o.rendered(NAME), { 'poolguard.dev/allow': 'rendered-config-in-use' }),
      o.settledNode('a', NAME),
    ],
  ],
  ['missing', [o.rendered('rendered-worker-2'), o.settledNode('a', NAME)]],
])('a config that is %s', async (status, objects) => {
  const { stdout } = await poolguard(['refs', `mc/${NAME}`, '--from', '-', '-o', 'json'], {
    input: toYaml(objects),
  });
  expect(JSON.parse(stdout).configs).toMatchObject([{ name: NAME, pool: 'worker', status }]);
});

test('nothing is safe while a file of Nodes is broken', async () => {
  const folder = scratch({ 'a.yaml': [...whole, o.pool('worker')], 'b.yaml': 'kind: Node\na: [' });
  const { stdout, stderr } = await poolguard(['refs', '--from', folder]);
  expect(stdout).toContain('cannot tell');
  expect(stderr).toContain('b.yaml');
});

test.each([
  [['--unused', '-o', 'name', ...CLUSTER], 'needs a live cluster'],
  [['-o', 'name', ...CLUSTER], 'needs --unused'],
  [['rendered-typo', ...CLUSTER], 'no rendered config rendered-typo'],
  [['--from', 'examples/incidents/immutable-mirror'], 'MachineConfigs were not collected'],
])('refs %j exits 2', async (flags, says) => {
  expectOneLineFailure(await poolguard(['refs', ...flags]), says);
});

test('rules lists every rule', async () => {
  const lines = expectOk(await poolguard(['rules']))
    .stdout.trim()
    .split('\n');
  expect(lines.slice(1).map((line) => line.split(' ')[0])).toEqual(RULES.map(({ id }) => id));
});
