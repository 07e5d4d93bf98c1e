import { describe, expect, it } from 'vitest';
import { selectorErrors, selects } from '../../src/kube/selector.ts';
import { maxUnavailableNodes } from '../../src/mco/max-unavailable.ts';
import {
  membershipOf,
  nodesByPool,
  poolsWithInvalidNodeSelector,
} from '../../src/mco/membership.ts';

const roles = (...names: string[]) =>
  Object.fromEntries(names.map((name) => [`node-role.kubernetes.io/${name}`, '']));
const pools = ['worker', 'infra', 'gpu', 'arbiter', 'master'].map((name) => ({
  name,
  nodeSelector: { matchLabels: roles(name), matchExpressions: [] },
}));
const expression = (key: string, operator: string, ...values: string[]) => ({
  matchLabels: {},
  matchExpressions: [{ key, operator, values }],
});

describe('membership', () => {
  it.each([
    [roles('worker'), 'worker'],
    [roles('worker', 'infra'), 'infra'],
    [roles('infra'), 'infra'],
    [roles('worker', 'master'), 'master'],
    [roles('infra', 'master'), 'master'],
    [roles('infra', 'gpu'), 'several-custom-pools'],
    [roles('master', 'infra', 'gpu'), 'several-custom-pools'],
    [roles('arbiter', 'infra'), 'several-custom-pools'],
    [roles('other'), 'no-pool'],
    [{ ...roles('worker'), 'kubernetes.io/os': 'windows' }, 'windows'],
  ])('%j: %s', (labels, expected) => {
    const { pool, unmanaged } = membershipOf(labels, pools);
    expect(pool?.name ?? unmanaged).toBe(expected);
  });

  it('counts a node in one pool only', () => {
    const nodes = [roles('worker'), roles('worker', 'gpu'), roles('gpu', 'infra')];
    const members = nodesByPool(
      nodes.map((labels) => ({ labels })),
      pools,
    );
    expect([...members.values()].map(({ length }) => length)).toEqual([1, 0, 1, 0, 0]);
  });

  it('finds the pool that stops all the others', () => {
    const broken = { name: 'broken', nodeSelector: expression('a', 'NotIn') };
    expect(poolsWithInvalidNodeSelector([...pools, broken, { name: 'bare' }])).toEqual([broken]);
    expect(selects(broken.nodeSelector, {})).toBe(false);
  });
});

describe('selectors', () => {
  it.each([
    [expression('a', 'In'), ['needs-values']],
    [expression('a', 'Exists', ''), ['takes-no-values']],
    [expression('a', 'in', 'b'), ['operator']],
    [expression('a', 'In', 'b,c'), ['value']],
    [expression('a', 'In', 'b'.repeat(64)), ['value']],
    ...['', 'a/', '/a', 'a/b/c', 'A.b/c', 'a b', 'a..b/c'].map(
      (key) => [expression(key, 'Exists'), ['key']] as const,
    ),
    [expression('example.test/A_b.c', 'NotIn', '', 'b'.repeat(63)), []],
    [expression('a', 'DoesNotExist'), []],
  ])('%j: %j', (selector, causes) => {
    expect(selectorErrors(selector).map(({ cause }) => cause)).toEqual(causes);
  });
});

describe('maxUnavailable of 25 nodes', () => {
  it.each([
    [undefined, 1],
    [3, 3],
    [0, 1],
    ['10%', 2],
    ['1%', 1],
    ['100%', 25],
    ['2', 0],
    ['2.5%', 0],
    ['-10%', 0],
    [-1, 0],
  ])('%j is %i', (written, expected) => {
    expect(maxUnavailableNodes(written, 25)).toBe(expected);
  });
});
