import type { Report, Reported } from '../commands/report.ts';
import { keyOf } from '../kube/object.ts';
import { printable } from '../text/escape.ts';
import { count } from '../text/phrases.ts';
import { toSarif } from './sarif.ts';
import { colour, FOUND_ERRORS, printJson } from './terminal.ts';

export type Format = 'text' | 'json' | 'sarif';

const INDENT = ' '.repeat('warning  '.length);

/**
 * Prints the report, and sets the exit status by it.
 * @param failures Those of its gaps that fail the run.
 */
export function printReport(
  { findings, notChecked }: Report,
  format: Format,
  failures: readonly string[] = [],
): void {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  if (errors > 0) process.exitCode = FOUND_ERRORS;

  if (format === 'json') printJson({ findings, notChecked });
  else if (format === 'sarif') printJson(toSarif(findings, notChecked, failures));
  else {
    const blocks = findings.map(describe);
    if (notChecked.length > 0) {
      blocks.push(
        [colour.bold('Not checked:'), ...notChecked.map((gap) => `  ${printable(gap)}`)].join('\n'),
      );
    }
    const total =
      findings.length > 0
        ? `${count(errors, 'error')}, ${count(findings.length - errors, 'warning')}`
        : 'No findings';
    console.log(
      [...blocks, `${total}${notChecked.length > 0 ? ' in what could be checked' : ''}.`].join(
        '\n\n',
      ),
    );
  }
}

function describe({ severity, rule, object, message, remedy, file, line = 1 }: Reported): string {
  const paint = severity === 'error' ? colour.red : colour.yellow;
  const subject = printable(`${object.kind} ${keyOf(object)}`);
  const place = file === undefined ? '' : `  ${colour.dim(`${printable(file)}:${line}`)}`;
  const body = [
    ...message.split('\n').map(printable),
    ...remedy.split('\n').map((text) => colour.cyan(printable(text))),
  ];
  return [
    `${paint(severity.padEnd(INDENT.length))}${colour.bold(`[${rule}]`)} ${subject}${place}`,
    ...body,
  ].join(`\n${INDENT}`);
}
