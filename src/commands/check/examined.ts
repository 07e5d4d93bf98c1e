// What a run looked at, and what it left out.
import { isDeepStrictEqual } from 'node:util';
import { memoize } from '../../kube/memoize.ts';
import type { SourceFile } from '../../view/files/entries.ts';
import type { Skipped } from '../../view/files/manifests.ts';
import { showsSign } from '../../view/files/signs.ts';
import { isButane } from '../../view/files/templates.ts';
import type { Report } from '../report.ts';
import { changedSince, type Side } from './base.ts';
import { identityOf, JUDGED_KINDS } from './proposals.ts';
import type { Step } from './steps.ts';

interface Accounts {
  readonly steps: readonly Step[];
  readonly examined: readonly Step[];
  readonly current: Side;
  readonly base: Side | undefined;
  readonly isDelete: boolean | undefined;
}

export function account(report: Report, accounts: Accounts): void {
  const { steps, examined, current, base, isDelete } = accounts;
  const absent = new Set(
    isDelete ? steps.filter(({ change, skipped }) => !change && !skipped) : [],
  );
  for (const step of absent) report.addNotChecked(`${identityOf(step)} does not exist`);

  const skipped = [...steps.flatMap((step) => step.skipped ?? []), ...current.unread];
  for (const each of skipped.toSorted((a, b) => Number(mayBeOurs(b)) - Number(mayBeOurs(a)))) {
    if (each.failsRun) report.failures.add(`cannot read ${describe(each)}`);
    else report.addNotChecked(describe(each));
  }
  // A pull request that mends a broken file must pass, so only a base that is named outright can fail.
  for (const each of lostFrom(base, current)) {
    if (each.failsRun && !each.file.inside && base?.proposals.length === 0) {
      report.failures.add(`cannot read ${describe(each)}`);
    } else report.addNotChecked(describe(each));
  }

  const judged = examined.filter((step) => !absent.has(step));
  const filesOf = (some: readonly (Step | Skipped)[]): number =>
    new Set(some.map(({ file }) => file.path)).size;
  report.examined = { objects: judged.length, files: filesOf(judged), leftOut: filesOf(skipped) };
}

/** What differs from the base and could not be made into a change. */
export function unplanned(steps: readonly Step[], current: Side, base: Side | undefined): string[] {
  const hasChanged = changedSince(base);
  const heldBack = steps.flatMap(({ intent, skipped }) => (intent === 'delete' && skipped) || []);
  const writes = steps.filter(({ intent }) => intent !== 'delete' && intent !== 'observe');
  const skipped = [...writes.flatMap((step) => step.skipped ?? []), ...current.unread];
  const unread = [
    ...skipped.filter((each) => mayBeOurs(each) && hasChanged(each.file)),
    ...heldBack,
  ];

  const last = new Map(steps.map((step) => [identityOf(step), step]));
  const replaced = steps.flatMap((step) => {
    const winner = last.get(identityOf(step)) ?? step;
    const differs = winner.intent === 'replace' && !isDeepStrictEqual(winner.object, step.object);
    if (!step.isOurs || step.skipped || !differs || !hasChanged(step.file)) return [];
    return `${step.file.path}:${step.line}: ${winner.file.path} also has ${identityOf(step)}, and only that one is planned`;
  });
  return [...[...unread, ...lostFrom(base, current)].map(describe), ...replaced];
}

/** What could not be read in the base, and has since changed or gone. */
function lostFrom(base: Side | undefined, current: Side): Skipped[] {
  const hasChanged = changedSince(current);
  const paths = new Set(current.unread.map(({ file }) => file.inside));
  const skipped = [
    ...(base?.proposals ?? []).flatMap((each) => each.skipped ?? []),
    ...(base?.unread ?? []),
  ];
  return skipped.filter(
    (each) =>
      mayBeOurs(each) &&
      hasChanged(each.file) &&
      !(each.file.inside && paths.has(each.file.inside)),
  );
}

function mayBeOurs({ file }: Skipped): boolean {
  return mayHoldOurs(file);
}

const mayHoldOurs = memoize(
  ({ inside, text }: SourceFile): boolean =>
    !inside || text === undefined || isButane(text) || showsSign(text, JUDGED_KINDS),
);

function describe({ file, line, reason, failsRun }: Skipped): string {
  const place = line === undefined ? file.path : `${file.path}:${line}`;
  return !failsRun && reason.startsWith('it ') ? place + reason.slice(2) : `${place}: ${reason}`;
}
