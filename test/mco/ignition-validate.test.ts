import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findOnPath } from '../../sandbox/binaries.ts';
import { machineConfigFaults } from '../../src/mco/machine-config-spec.ts';
import { parseRelease } from '../../src/mco/releases.ts';

/** Where MCO is stricter than Ignition, or than the version of it that Debian ships. */
const MCO_ONLY = [
  /outside 0 to 0777/,
  /never downloads/,
  /is empty/,
  /not gzip data/,
  /append is not supported/,
  /refuses to write/,
  /also written under/,
];
const isMcoOnly = (fault) =>
  fault.curedBy === 'any' ||
  MCO_ONLY.some((pattern) => pattern.test(`${fault.field} ${fault.problem}`));

const accepts = (config) =>
  spawnSync('ignition-validate', ['-'], { input: JSON.stringify(config) }).status === 0;
const faultsOf = (config) =>
  machineConfigFaults({ spec: { config } }).filter(
    ({ type, rejectedBy }) => type === 'invalid' && (rejectedBy?.(parseRelease('4.19')) ?? true),
  );

/** Mostly good values, so that a config tends to have one fault or none. */
const mostly = (good, ...odd) =>
  fc.oneof(
    { weight: 14, arbitrary: fc.constantFrom(...good) },
    fc.constantFrom(...odd, null, 5, 'x', [], {}, true),
  );
const some = (fields, ...requiredKeys) =>
  fc.record(fields, { requiredKeys, noNullPrototype: true });
const few = (item) => fc.array(item, { maxLength: 2 });
const characters = (set) => fc.string({ unit: fc.constantFrom(...set), maxLength: 4 });

const path = mostly(
  [...'abcdefgh'].map((name) => `/etc/${name}`),
  '',
  '/',
  'etc/a',
  '/etc//a',
  '/etc/a/',
  '/etc/../a',
  '/etc/.a',
  '/etc/a b',
);
const source = fc.oneof(
  {
    weight: 3,
    arbitrary: mostly(
      ['data:,a', 'data:;base64,YQ==', 'data:text/plain;charset=utf-8,a%20b'],
      '',
      'data:',
      'DATA:,a',
      'https://a/b',
      'ftp://a/b',
      '/a',
    ),
  },
  characters('ab01%%+?&=~!*\'(),;:@$ #"<[\\^`{|é\n').map((text) => `data:,${text}`),
  characters('YQ+/=-_ \n').map((text) => `data:;base64,${text}`),
);
const owner = some({ id: mostly([undefined, undefined, 0]), name: mostly(['root', '']) });
const mode = mostly([0, 420, 511], 644, 4095, 4096, -1, 1.5, '420');
const dropin = some(
  { name: mostly(['a.conf', 'b.conf', 'c.conf'], '.conf', 'a.CONF', '') },
  'name',
);
const config = some(
  {
    ignition: some(
      {
        version: mostly(
          ['3.0.0', '3.1.0', '3.2.0', '3.3.0'],
          '3.2',
          '03.2.0',
          '3.2.1',
          '3.2.0-experimental',
        ),
      },
      'version',
    ),
    storage: some({
      files: few(
        some(
          {
            path,
            mode,
            overwrite: mostly([true, false]),
            user: owner,
            contents: some({ source, compression: mostly(['', undefined], 'gzip') }),
          },
          'path',
        ),
      ),
      directories: few(some({ path, mode }, 'path')),
      links: few(
        some({ path, target: fc.constant('/etc/t'), hard: mostly([false]) }, 'path', 'target'),
      ),
    }),
    systemd: some({
      units: few(
        some(
          {
            name: mostly(
              ['a.service', 'b@.timer', 'c.mount', 'd.slice'],
              '.service',
              'a.Service',
              '',
            ),
            enabled: mostly([true]),
            dropins: few(dropin),
          },
          'name',
        ),
      ),
    }),
    passwd: some({
      users: few(
        some(
          {
            name: mostly(['core', 'a', 'b']),
            shouldExist: mostly([true]),
            sshAuthorizedKeys: few(mostly(['k1', 'k2', 'k3', 'k4'])),
          },
          'name',
        ),
      ),
    }),
    kernelArguments: some({ shouldExist: mostly([['a']]) }),
  },
  'ignition',
);

describe.skipIf(!findOnPath('ignition-validate'))("Ignition's own validator", () => {
  test('what it accepts is invalid only by a stricter rule of MCO', () => {
    const tally = { accepted: 0, refusedByBoth: 0, missed: 0 };
    fc.assert(
      fc.property(config, (generated) => {
        const faults = faultsOf(JSON.parse(JSON.stringify(generated)));
        if (accepts(generated)) {
          tally.accepted++;
          expect(faults.filter((fault) => !isMcoOnly(fault))).toEqual([]);
        } else tally[faults.length > 0 ? 'refusedByBoth' : 'missed']++;
      }),
      { seed: 1, numRuns: 1500 },
    );
    expect(tally.accepted).toBeGreaterThan(300);
    expect(tally.refusedByBoth).toBeGreaterThan(300);
    expect(tally.missed).toBeLessThan(15);
  });

  // docs/content-checks.md lists these as limits.
  const file = (fields) => ({
    storage: { files: [{ path: '/etc/a', contents: { source: 'data:,', ...fields } }] },
  });
  test.each([
    ['a malformed hash', file({ verification: { hash: 'md5-1' } })],
    ['an unknown media type', file({ source: 'data:foo/bar,a' })],
    ['HTTP headers on a data URL', file({ httpHeaders: [{ name: 'a', value: 'b' }] })],
    [
      'a unit that cannot be parsed',
      { systemd: { units: [{ name: 'a.service', contents: '[Unit' }] } },
    ],
    [
      'a file under a link',
      { storage: { ...file().storage, links: [{ path: '/etc', target: '/var' }] } },
    ],
    ['a disk with no device', { storage: { disks: [{}] } }],
    [
      'an unknown filesystem format',
      { storage: { filesystems: [{ device: '/dev/a', format: 'zfs' }] } },
    ],
    ['a merged config with no source', { ignition: { version: '3.2.0', config: { merge: [{}] } } }],
  ])('it refuses %s, which poolguard passes', (_what, sections) => {
    const given = { ignition: { version: '3.2.0' }, ...sections };
    expect({ accepted: accepts(given), faults: faultsOf(given) }).toEqual({
      accepted: false,
      faults: [],
    });
  });
});
