import type { Decoding } from '../kube/conform.ts';
import type { ReleaseTest } from './releases.ts';

/** Something wrong in a manifest. Only `value` and `hint` may quote the manifest. */
export interface Fault {
  /** `unchecked` marks content that is past a limit, or redacted. */
  readonly type: 'invalid' | 'read-only' | 'suspect' | 'unchecked';
  readonly field: string;
  /** Follows the field in a sentence: "is not absolute". */
  readonly problem: string;
  readonly fix: string;
  /** The path, name or value that it is about. */
  readonly value?: string | undefined;
  /** A better fix, worked out from the value. */
  readonly hint?: string | undefined;
  /** Set if only some releases refuse it. */
  readonly rejectedBy?: ReleaseTest | undefined;
  /** Ignition copes with it on a first boot; the daemon that updates a running node does not. */
  readonly inPlaceOnly?: true;
  /** Another MachineConfig that writes the file at `value` can cure it: a later one, or any. */
  readonly curedBy?: 'later' | 'any';
}

export function invalid(field: string, problem: string, fix: string, more?: Partial<Fault>): Fault {
  return { type: 'invalid', field, problem, fix, ...more };
}

export function suspect(field: string, problem: string, fix: string, value?: string): Fault {
  return { type: 'suspect', field, problem, fix, value };
}

export function unchecked(field: string, problem: string): Fault {
  return { type: 'unchecked', field, problem, fix: '' };
}

/** For `conform`: each value of a wrong type becomes a fault. */
export function notingIn(faults: Fault[]): Decoding {
  return { onWrongType: (field, expected) => faults.push(wrongType(field, expected)) };
}

function wrongType(field: string, expected: string): Fault {
  const quoting = expected.includes('string') ? ' Quote values such as 1 or yes.' : '';
  const unquoting = /number|true/.test(expected) ? ' Leave out any quotes.' : '';
  return invalid(field, `is not ${expected}`, `Make it ${expected}.${quoting}${unquoting}`);
}

const MAX_FAULTS = 100;

/** The first hundred of each type. Nobody reads more, and wording them all would stall other reviews. */
export function capped<F extends Fault>(faults: readonly F[]): F[] {
  const seen = { invalid: 0, 'read-only': 0, suspect: 0, unchecked: 0 };
  return faults.filter(({ type }) => seen[type]++ < MAX_FAULTS);
}

/** Picks the faults that a change brings. Moving an entry within its list brings none. */
export function newFaults<F extends Fault>(before: readonly F[], after: readonly F[]): Set<F> {
  const identity = ({ field, problem, value }: F): string =>
    [field.replace(/\[\d+\]/g, ''), problem.replace(/ \d+\b/g, ''), value].join('\n');
  // Where the list was cut, mending one fault would bring the next into view.
  if (before.length >= MAX_FAULTS) return new Set();
  const known = new Map<string, number>();
  for (const id of before.map(identity)) known.set(id, (known.get(id) ?? 0) + 1);
  return new Set(
    after.filter((fault) => {
      const left = known.get(identity(fault)) ?? 0;
      known.set(identity(fault), left - 1);
      return left <= 0;
    }),
  );
}
