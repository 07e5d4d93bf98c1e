import { readFileSync } from 'node:fs';

export const BASE_IMAGE = 'registry.example/os@sha256:aaaa';
export const EXTENSIONS_IMAGE = 'registry.example/ext@sha256:bbbb';

/** The releases that answers were computed for. MCO's main branch was 5.1 at the time. */
export const RELEASES = [
  { version: '4.18', number: 418 },
  { version: '4.19', number: 419 },
  { version: '4.20', number: 420 },
  { version: '4.21', number: 421 },
  { version: '4.22', number: 422 },
  { version: '5.1', number: 501 },
];

const cases = readFileSync(new URL('../fixtures/golden/plan-cases.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

/** Every case, with MCO's answer on one release. */
export function goldenPlans(version) {
  return cases.map((each) => {
    const differences = each.otherReleases?.[version === '5.1' ? 'main' : version];
    const expected = { ...each.expect, ...differences };
    return { ...each, expected, outcome: differences ? outcomeOf(expected) : each.outcome };
  });
}

function outcomeOf({ stage, identical, actions, drain }) {
  if (stage) return 'blocked';
  if (identical) return 'unchanged';
  if (actions.some(({ type }) => type === 'Reboot')) return 'reboot';
  return drain ? 'drain' : 'live';
}
