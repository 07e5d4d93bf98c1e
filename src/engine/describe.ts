import { shellQuote } from '../text/escape.ts';
import { oneLine } from '../text/phrases.ts';
import { CANNOT_TELL, type Decision, type Result } from './decision.ts';
import { ALLOW, ALLOW_UNTIL } from './override.ts';

const MAX_DENIALS_SHOWN = 50;

const PREFACE = {
  denied: '',
  warned: '',
  'would-deny': 'would be denied: ',
  overridden: `allowed by ${ALLOW}: `,
};

export function describeResult({ rule, outcome, undecided, message, remedy }: Result): string {
  const text = undecided ? `could not be checked: ${message}.` : message;
  const tags = undecided ? `[${CANNOT_TELL}] [${rule}]` : `[${rule}]`;
  return `${tags} ${PREFACE[outcome]}${text}${remedy && `\n${remedy}`}`;
}

/** The whole text of a refusal: each cause, its remedy, and the way around them all. */
export function describeDenial(decision: Decision): string {
  const denials = decision.results.filter(({ outcome }) => outcome === 'denied');
  const lines = denials.slice(0, MAX_DENIALS_SHOWN).map(describeResult);
  if (denials.length > lines.length) lines.push(`And ${denials.length - lines.length} more.`);
  if (denials.every(({ undecided }) => undecided)) {
    lines.push('This delete cannot be undone, so it waits until the check can run. Try again.');
  }
  return [...lines, describeOverride(decision, denials)].join('\n');
}

/** One line for each result that does not refuse. A cause that stops several rules is said once. */
export function describeWarnings({ results }: Decision): string[] {
  const said = new Set<string>();
  return results
    .filter(({ outcome, undecided, message }) => {
      const repeated = undecided && outcome === 'warned' && said.has(message);
      said.add(message);
      return outcome !== 'denied' && !repeated;
    })
    .sort((a, b) => Number(a.outcome === 'warned') - Number(b.outcome === 'warned'))
    .map((result) => oneLine(describeResult(result)));
}

function describeOverride({ request, override, results }: Decision, denials: Result[]): string {
  const stillNeeded = results.filter(({ outcome }) => outcome === 'overridden');
  const ids = [...new Set([...stillNeeded, ...denials].map(({ rule }) => rule))].join();
  const lapsed = override.lapsed ? `The override does not count: ${override.lapsed}.\n` : '';
  if (request.operation !== 'DELETE') {
    return `${lapsed}To apply it anyway, give it the annotation ${ALLOW}: ${ids}`;
  }
  const command = [
    `oc annotate ${request.kind.shortName} ${shellQuote(request.name)}`,
    request.namespace && `-n ${shellQuote(request.namespace)}`,
    `${ALLOW}=${ids}`,
    override.lapsed && `${ALLOW_UNTIL}-`,
    override.ids.length > 0 && '--overwrite',
  ];
  return `${lapsed}To delete it anyway: ${command.filter(Boolean).join(' ')}`;
}
