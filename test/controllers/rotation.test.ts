import { X509Certificate } from 'node:crypto';
import { expect, test } from 'vitest';
import { faultIn } from '../../src/controllers/certificates/key-pair.ts';
import { decodeKeyring, encodeKeyring } from '../../src/controllers/certificates/keyring-secret.ts';
import { advance, bundleOf } from '../../src/controllers/certificates/rotation.ts';

const HOUR = 3_600_000;
const hosts = ['poolguard.poolguard.svc'];
const on = (day, publishedForMs = 0) => ({
  now: new Date(Date.UTC(2030, 0, day)),
  hosts,
  publishedForMs,
});
const signs = (authority, serving) =>
  new X509Certificate(serving.cert).verify(new X509Certificate(authority.cert).publicKey);
const pem = ({ cert }) => new X509Certificate(cert).toString();
const first = await advance({}, on(1));

test('nothing changes until two thirds of the serving life have gone', async () => {
  expect(await advance(first, on(240, HOUR))).toBe(first);
  const renewed = await advance(first, on(250));
  expect(renewed.authority).toEqual(first.authority);
  expect(renewed.serving.cert).not.toBe(first.serving.cert);
  expect(signs(first.authority, renewed.serving)).toBe(true);
});

test('a new authority is trusted for an hour before it signs, and the old one for an hour after', async () => {
  const announced = await advance(await advance(first, on(2500)), on(2500));
  expect(bundleOf(announced)).toBe(pem(first.authority) + pem(announced.next));
  expect(await advance(announced, on(2500, HOUR - 1))).toBe(announced);

  const promoted = await advance(announced, on(2501, HOUR));
  expect(signs(announced.next, promoted.serving)).toBe(true);
  expect(bundleOf(promoted)).toBe(bundleOf(announced));
  expect(await advance(promoted, on(2501, HOUR - 1))).toBe(promoted);

  expect(bundleOf(await advance(promoted, on(2502, HOUR)))).toBe(pem(announced.next));
});

test.each([
  ['everything has expired', first, on(5000)],
  ['the authority is garbage', { ...first, authority: { cert: 'x', key: 'y' } }, on(2)],
  ['the serving pair is garbage', { ...first, serving: { cert: 'x', key: 'y' } }, on(2)],
  ['the namespace has changed', first, { ...on(2), hosts: ['poolguard.other.svc'] }],
])('it recovers when %s', async (_what, stored, at) => {
  const { authority, serving } = await advance(stored, at);
  expect(faultIn(serving, at.now)).toBeUndefined();
  expect(signs(authority, serving)).toBe(true);
  expect(new X509Certificate(serving.cert).checkHost(at.hosts[0])).toBe(at.hosts[0]);
});

test.each([
  ['junk', 'junk', ''],
  ['half a certificate', first.serving.cert.slice(0, 300), ''],
  ['a certificate with no last newline', first.serving.cert.trim(), pem(first.serving)],
  ['a certificate with junk after it', `${first.serving.cert}junk`, pem(first.serving)],
])('%s in the keyring leaves the bundle well formed', (_what, cert, kept) => {
  expect(bundleOf({ ...first, previous: cert })).toBe(kept + pem(first.authority));
  expect(bundleOf({ ...first, next: { cert } })).toBe(pem(first.authority) + kept);
});

test("the Secret's keys stay as releases have stored them", () => {
  const keyring = {
    authority: { cert: 'a', key: 'b' },
    serving: { cert: 'c', key: 'd' },
    next: { cert: 'e', key: 'f' },
    previous: 'g',
  };
  const data = {
    'ca.crt': 'YQ==',
    'ca.key': 'Yg==',
    'tls.crt': 'Yw==',
    'tls.key': 'ZA==',
    'next-ca.crt': 'ZQ==',
    'next-ca.key': 'Zg==',
    'previous-ca.crt': 'Zw==',
  };
  expect(decodeKeyring(data)).toEqual(keyring);
  expect(encodeKeyring(keyring)).toEqual(data);
});
