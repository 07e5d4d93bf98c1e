import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { quote, shellQuote } from '../../src/text/escape.ts';

test.each(['plain-1.2', 'a b', "it's", '$(id)', '`id`', 'a;b', '*', '~', ''])(
  'a shell reads the word for %j as that text',
  (name) => {
    expect(
      execFileSync('sh', ['-c', `printf '<%s>' ${shellQuote(name)}`], { encoding: 'utf8' }),
    ).toBe(`<${name}>`);
  },
);

test.each([
  ['a\nb', '"a\\u{a}b"'],
  ['\u001b[2J', '"\\u{1b}[2J"'],
  ['\u202etxt', '"\\u{202e}txt"'],
  ['say "é"', '"say \\"é\\""'],
  ['https://me:hunter2@example.com', 'a URL'],
  ['x'.repeat(500), `"${'x'.repeat(119)}…"`],
])('quoting %#', (value, quoted) => expect(quote(value)).toBe(quoted));
