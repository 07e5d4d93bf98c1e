import { expect, test } from 'vitest';
import { controlPlaneNamespace, fnv1a, mirrorName } from '../../src/hypershift/names.ts';

const a = (length) => 'a'.repeat(length);
const p = (length) => 'p'.repeat(length);

test.each([
  ['', '811c9dc5'],
  ['a', 'e40c292c'],
  ['foobar', 'bf9cf968'],
])('FNV-1a of %j', (text, hash) => {
  expect(fnv1a(text)).toBe(hash);
});

test.each([
  ['custom-kubelet', 'ocpbugs-85778', 'custom-kubelet-ocpbugs-85778'],
  ['kubelet.v2', 'workers', 'kubelet.v2-workers'],
  [a(55), 'workers', `${a(55)}-workers`],
  [a(56), 'workers', `${a(46)}-1bddf15d-workers`],
  [`${a(60)}-142`, 'workers', `${a(46)}-00d842b9-workers`],
  [
    'kubelet-config-max-pods-and-system-reserved',
    'nodepool-production-datacenter-east-1',
    'kubelet-config-m-da6c58b9-nodepool-production-datacenter-east-1',
  ],
  ['custom-kubelet', p(52), `c-43355b71-${p(52)}`],
  ['custom-kubelet', p(53), `-43355b71-${p(53)}`],
  ['custom-kubelet', p(54), 'custom-kubelet-6e49cbd4'],
  ['kc', p(60), `kc-${p(60)}`],
  ['kc', p(61), 'kc-abcc77c6'],
  [a(70), p(60), `${a(54)}-62753a72`],
  [`${a(45)}.${'b'.repeat(20)}`, 'workers', `${a(45)}.-76209612-workers`],
])('the mirror of %s for %s', (source, pool, expected) => {
  expect(mirrorName(source, pool)).toBe(expected);
});

test("dots in a cluster's name become dashes in its namespace", () => {
  expect(controlPlaneNamespace({ namespace: 'clusters', clusterName: 'a.b.c' })).toBe(
    'clusters-a-b-c',
  );
});
