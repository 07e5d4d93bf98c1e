import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { report } from '../support/cluster.ts';

const CASES = 'test/fixtures/cases';

test.each(readdirSync(CASES).filter((name) => name !== 'README.md'))('%s', async (name) => {
  const file = (base) => join(CASES, name, base);
  const wanted = JSON.parse(readFileSync(file('expect.json'), 'utf8'));
  const { findings } = await report([
    wanted.command,
    ...(wanted.command === 'check' ? ['-f', file('change.yaml')] : []),
    ...(existsSync(file('cluster.yaml')) ? ['--from', file('cluster.yaml')] : []),
    ...(wanted.release ? ['--release', wanted.release] : []),
    ...(wanted.delete ? ['--delete'] : []),
  ]);
  const matching = findings.filter(
    ({ severity, rule, message, remedy }) =>
      (severity === 'error' || wanted.should === 'warning') &&
      rule === (wanted.rule ?? rule) &&
      new RegExp(wanted.match ?? '', 'i').test(`${message}\n${remedy}`),
  );
  expect(matching.length > 0, JSON.stringify(findings, null, 2)).toBe(wanted.should !== 'pass');
});
