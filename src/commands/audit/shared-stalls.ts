import type { JudgedFinding } from '../../engine/judge.ts';
import { groupBy, type Group } from '../../kube/group-by.ts';
import { shellQuote } from '../../text/escape.ts';
import { idOf } from './one-per-cause.ts';

const PER_POOL = ['pool-stalled', 'nodepool-stalled'];

/** Pools are examined one by one, but a budget, a config or a ConfigMap may hold several up. */
export function foldSharedStalls(findings: readonly JudgedFinding[]): JudgedFinding[] {
  let alone = 0;
  return groupBy(findings, (finding) => sharedCause(finding) ?? String(alone++)).map(folded);
}

/** The same remedy, for the same budget or for the same words of an operator. */
function sharedCause(finding: JudgedFinding): string | undefined {
  const { rule, severity, remedy, affects = [] } = finding;
  const cause = affects.length > 0 ? affects.map(idOf).join() : detailOf(finding);
  return PER_POOL.includes(rule) && cause ? [rule, severity, remedy, cause].join('\n') : undefined;
}

function folded([first, ...others]: Group<JudgedFinding>): JudgedFinding {
  const alike = others.filter((each) => detailOf(each) === detailOf(first));
  const names = alike.map(({ object }) => shellQuote(object?.name ?? ''));
  const lines = [
    first.message,
    ...(names.length > 0 ? [`The same holds up ${names.join(', ')}.`] : []),
    ...others.filter((each) => !alike.includes(each)).map(({ message }) => message),
  ];
  return { ...first, message: lines.join('\n') };
}

/** What follows the line that names the pool, less the rest of what is said of that pool alone. */
function detailOf({ message }: JudgedFinding): string {
  return message
    .split('\n')
    .slice(1)
    .filter((line) => !line.startsWith('[upgrade-blocked]'))
    .join('\n')
    .replace(/ for pool \S+:/, '');
}
