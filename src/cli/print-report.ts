import type { Position, Report } from '../commands/report.ts';
import { PREFACE } from '../engine/describe.ts';
import type { JudgedFinding } from '../engine/judge.ts';
import { keyOf } from '../kube/object.ts';
import type { ObjectReference } from '../rules/finding.ts';
import { printable } from '../text/escape.ts';
import { count } from '../text/phrases.ts';
import { toSarif } from './sarif.ts';
import { colour, COULD_NOT_RUN, errorLine, FOUND_ERRORS, printJson } from './terminal.ts';

export type Format = 'text' | 'json' | 'sarif';

const INDENT = ' '.repeat('warning  '.length);

/** Prints the report, and sets the exit status by it. */
export function printReport(report: Report, format: Format): void {
  const findings = report.findings.map(toJson);
  const failures = [...report.failures];
  const notChecked = [...report.notChecked, ...failures];
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  if (errors > 0) process.exitCode = FOUND_ERRORS;
  if (failures.length > 0) process.exitCode = COULD_NOT_RUN;
  for (const failure of failures) process.stderr.write(errorLine(failure));

  if (format === 'json') printJson({ findings, notChecked });
  else if (format === 'sarif') printJson(toSarif(findings, notChecked, failures));
  else if (failures.length === 0 || findings.length > 0) {
    const blocks = findings.map(describe);
    if (notChecked.length > 0) {
      blocks.push(
        [colour.bold('Not checked:'), ...notChecked.map((cause) => `  ${printable(cause)}`)].join(
          '\n',
        ),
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

/** The keys of the JSON output, which programs rely on. */
export type FindingJson = Pick<JudgedFinding, 'rule' | 'severity' | 'message' | 'remedy'> &
  Position & { readonly object: Required<ObjectReference> };

export function toJson(finding: JudgedFinding & Position): FindingJson {
  const { rule, severity, outcome, remedy, file, line } = finding;
  const { kind = '', namespace = '', name = '' } = finding.object ?? {};
  const message = PREFACE[outcome] + finding.message;
  return { rule, severity, object: { kind, namespace, name }, message, remedy, file, line };
}

function describe({
  severity,
  rule,
  object,
  message,
  remedy,
  file,
  line = 1,
}: FindingJson): string {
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
