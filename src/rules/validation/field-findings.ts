import type { Decoding } from '../../kube/conform.ts';
import { certaintyOf, type ReleaseTest } from '../../mco/releases.ts';
import { holdsUrl, quote, shellQuote } from '../../text/escape.ts';
import { cannotTell, excused, type Finding } from '../finding.ts';

/** Nobody reads more, and wording them all would stall other reviews. */
export const MAX_FINDINGS = 100;

export interface Wording {
  /** The releases in play: two during an upgrade, and none if that is not known. */
  readonly versions: readonly string[];
  /** Says where the manifest is, when it is inside another object. */
  readonly prefix?: string | undefined;
  /** The requester may have no right to read the manifest, so nothing from it is quoted. */
  readonly discreet?: boolean | undefined;
}

export interface Details {
  /** The path, name or value that the finding is about. */
  readonly value?: string | undefined;
  /** A better remedy, which quotes the manifest. */
  readonly hint?: string | undefined;
  /** Set if only some releases refuse it. */
  readonly rejectedBy?: ReleaseTest | undefined;
  /** Why it is no ground for a denial here. */
  readonly excuse?: string | undefined;
}

/**
 * Collects what is wrong with the fields of a manifest. A `problem` follows its field in a
 * sentence, as in "is not absolute". Only `Details` may quote the manifest.
 */
export class FieldFindings {
  readonly all: Finding[] = [];
  readonly #counts = { error: 0, warning: 0 };

  /** For `conform`: each value of a wrong type becomes an error. */
  readonly decoding: Decoding = {
    onWrongType: (field, expected) => {
      this.error(field, `is not ${expected}`, wrongTypeRemedy(expected));
    },
  };

  constructor(readonly wording: Wording) {}

  error(field: string, problem: string, remedy: string, details: Details = {}): void {
    this.#add('error', field, problem, remedy, details);
  }

  warning(field: string, problem: string, remedy: string, details: Details = {}): void {
    this.#add('warning', field, problem, remedy, details);
  }

  cannotTell(field: string, problem: string): void {
    this.all.push(cannotTell(sentence(labelled(this.wording.prefix, field), problem)));
  }

  #add(
    gravest: 'error' | 'warning',
    field: string,
    problem: string,
    remedy: string,
    { value = '', hint, rejectedBy, excuse }: Details,
  ): void {
    const { versions, prefix } = this.wording;
    const certainty = rejectedBy ? certaintyOf(rejectedBy, versions) : 'certain';
    const severity = certainty === 'certain' && !excuse ? gravest : 'warning';
    if (certainty === 'none' || this.#counts[severity]++ >= MAX_FINDINGS) return;

    const quotable = !this.wording.discreet && !holdsUrl(value);
    const release =
      certainty === 'certain'
        ? `on ${versions.map(shellQuote).join(' and ')}`
        : 'on some releases, and this may be one';
    const quoted = quotable && value && `(${quote(value)})`;
    const statement = sentence(labelled(prefix, field), quoted, problem, rejectedBy && release);
    const message = sentence(`${statement}.`, excuse);
    this.all.push({ severity, message, remedy: (quotable && hint) || remedy, field });
  }
}

export function wrongTypeRemedy(expected: string): string {
  const quoting = expected.includes('string') ? ' Quote values such as 1 or yes.' : '';
  const unquoting = /number|true/.test(expected) ? ' Leave out any quotes.' : '';
  return `Make it ${expected}.${quoting}${unquoting}`;
}

function labelled(prefix: string | undefined, field: string): string {
  return [prefix, field].filter(Boolean).join(': ');
}

function sentence(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}

export const ALREADY_THERE = 'This change did not bring it.';

/** Judges a change on what it makes worse: what was found before it too is a warning at most. */
export function excuseExisting(before: readonly Finding[], after: readonly Finding[]): Finding[] {
  // Moving an entry within its list, or a document within its file, makes nothing worse.
  const identity = ({ message }: Finding): string =>
    message.replace(/\[\d+\]| \(from line \d+\)| \d+\b/g, '');
  const known = new Map<string, number>();
  for (const id of before.map(identity)) known.set(id, (known.get(id) ?? 0) + 1);
  // Where the list was cut short, mending one fault would bring the next into view.
  const isCutShort = before.filter(({ severity }) => severity === 'error').length >= MAX_FINDINGS;
  return after.map((finding) => {
    const left = known.get(identity(finding)) ?? 0;
    known.set(identity(finding), left - 1);
    return left > 0 || isCutShort ? excused(finding, ALREADY_THERE) : finding;
  });
}
