import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { ContentsDecoder } from '../../src/mco/ignition/file-contents.ts';
import { convertIgnition, parseIgnition } from '../../src/mco/ignition/read.ts';
import { certaintyOf, since } from '../../src/mco/releases.ts';

const read = (version, sections) =>
  convertIgnition(parseIgnition({ ignition: { version }, ...sections })).config;
const onRoot = (path, fields) => ({ filesystem: 'root', path, ...fields });

describe('spec 2', () => {
  test('the last entry of a path wins, and the order is reversed', () => {
    const files = [onRoot('/a', { mode: 1 }), onRoot('/b//c/'), onRoot('/a', { mode: 2 })];
    expect(read('2.2.0', { storage: { files } }).storage.files).toEqual([
      { path: '/a', mode: 2, overwrite: true, contents: { source: '' } },
      { path: '/b/c', overwrite: true, contents: { source: '' } },
    ]);
  });

  test("a repeated unit keeps every entry's drop-ins, and core every entry's keys", () => {
    const units = [
      { name: 'a', mask: true, dropins: [{ name: '1', contents: 'old' }, { name: '2' }] },
      { name: 'a', enable: true, contents: '', dropins: [{ name: '1', contents: 'new' }] },
    ];
    const users = [
      ['x', 'y'],
      ['y', 'z'],
    ].map((sshAuthorizedKeys) => ({ name: 'core', sshAuthorizedKeys, system: false }));
    expect(read('2.2.0', { systemd: { units }, passwd: { users } })).toEqual({
      ignition: { version: '2.2.0' },
      systemd: {
        units: [
          { name: 'a', enabled: true, dropins: [{ name: '1', contents: 'new' }, { name: '2' }] },
        ],
      },
      passwd: { users: [{ name: 'core', sshAuthorizedKeys: ['y', 'z', 'x'] }] },
    });
  });

  test.each([
    ['2.0.0', { mode: 0, overwrite: true, user: { id: 0 }, group: { id: 0 } }],
    ['2.1.0', { mode: 0, overwrite: true, user: { name: 'core' } }],
    ['2.2.0', { overwrite: false, user: { name: 'core' } }],
  ])('%s has its own fields and defaults', (version, expected) => {
    const contents = { source: 'data:,' };
    const files = [onRoot('/a', { contents, overwrite: false, user: { name: 'core' } })];
    expect(read(version, { storage: { files } }).storage.files).toEqual([
      { path: '/a', contents, ...expected },
    ]);
  });
});

test.each([
  ['3.2.0', 0o777],
  ['3.4.0', 0o1777],
])('a sticky directory in spec %s', (version, mode) => {
  const directories = [{ path: '/a', mode: 0o1777 }];
  expect(read(version, { storage: { directories } }).storage.directories[0].mode).toBe(mode);
});

test('4.23 is as new as 5.0, and 5.1 is known', () => {
  const verdicts = ['4.22.9', '4.23.0', '5.0.0', '5.1.0'].map((version) =>
    certaintyOf(since(500), [version]),
  );
  expect(verdicts).toEqual(['none', 'certain', 'certain', 'certain']);
});

describe('gzip', () => {
  const file = (...parts) => ({
    source: `data:;base64,${Buffer.concat(parts).toString('base64')}`,
    compression: 'gzip',
  });

  test('members are joined, and anything else after them fails', () => {
    const decoder = new ContentsDecoder();
    expect(
      decoder
        .decode(file(gzipSync('a'), gzipSync('b')))
        .bytes()
        .toString(),
    ).toBe('ab');
    expect(decoder.decode(file(gzipSync('a'), Buffer.alloc(1)))).toEqual({ failure: 'not-gzip' });
  });

  test('a large file that shrinks as text does is read, and only once', () => {
    const text = Buffer.from(
      randomBytes(2 ** 18)
        .toString('hex')
        .replace(/.{8}/g, `$&${' '.repeat(40)}`),
    );
    const [decoder, contents] = [new ContentsDecoder(), file(gzipSync(text))];
    expect(decoder.decode(contents).bytes().equals(text)).toBe(true);
    expect(decoder.decode({ ...contents })).toBe(decoder.decode(contents));
  });

  test("small bombs share their object's allowance", () => {
    const decoder = new ContentsDecoder();
    const failures = [1, 2, 3].map(
      (fill) => decoder.decode(file(gzipSync(Buffer.alloc(500_000, fill)))).failure,
    );
    expect(failures).toEqual([undefined, undefined, 'too-large']);
  });
});
