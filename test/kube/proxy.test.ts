import { expect, test } from 'vitest';
import { proxyFor } from '../../src/kube/client/proxy.ts';

const HTTPS_PROXY = 'http://proxy.example:3128';

test.each([
  ['api.prod.example:6443', '', true],
  ['api.prod.example:6443', '*', false],
  ['api.prod.example:6443', 'other.example, PROD.example', false],
  ['api.prod.example:6443', 'rod.example', true],
  ['api.prod.example:6443', '.prod.example', false],
  ['api.prod.example:6443', '*.prod.example', false],
  ['prod.example:6443', '.prod.example', true],
  ['api.prod.example:6443', 'api.prod.example:6443', false],
  ['api.prod.example:6443', 'api.prod.example:443', true],
  ['api.prod.example', 'api.prod.example:443', false],
  ['api.prod.example.', ',', true],
  ['192.0.2.7:6443', '192.0.2.7', false],
  ['192.0.2.7:6443', '192.0.2.0/24', false],
  ['192.0.2.7:6443', '192.0.2.8/29,2.7,192.0.2.0/33,192.0.2.0/', true],
  ['[2001:db8::1]:6443', '2001:db8::/32', false],
  ['[2001:db8::1]:6443', '[2001:db8::1]:6443', false],
  ['[2001:db8::1]:6443', '2001:db8::2', true],
  ['localhost:6443', '', false],
  ['127.0.0.2:6443', '', false],
  ['[::1]:6443', '', false],
])('%s with NO_PROXY=%s is proxied: %s', (host, NO_PROXY, proxied) => {
  expect(proxyFor(`https://${host}`, { HTTPS_PROXY, NO_PROXY })).toBe(
    proxied ? HTTPS_PROXY : undefined,
  );
});

test('lower-case names and a bare address are read too', () => {
  const env = { https_proxy: 'proxy.example:3128', no_proxy: 'near.example' };
  expect(proxyFor('https://far.example', env)).toBe(HTTPS_PROXY);
  expect(proxyFor('https://near.example', env)).toBeUndefined();
  expect(proxyFor('https://far.example', {})).toBeUndefined();
});

test('a proxy that is no URL is refused, and not quoted', () => {
  expect(() => proxyFor('https://far.example', { HTTPS_PROXY: 'a:hunter2@b:port' })).toThrow(
    /^HTTPS_PROXY is not a URL$/,
  );
});
