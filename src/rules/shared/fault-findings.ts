import type { Fault } from '../../mco/fault.ts';
import { certaintyOf } from '../../mco/releases.ts';
import { holdsUrl, quote, shellQuote } from '../../text/escape.ts';
import { gap, type Finding } from '../rule.ts';

export interface Circumstances {
  /** The releases in play. */
  readonly versions: readonly string[];
  /** Why this fault is no ground for a denial here, if it is none. */
  readonly excuse?: string | undefined;
  /** Says where the manifest is, when it is not the object under review. */
  readonly prefix?: string;
  /** The requester may have no right to read the manifest, so nothing from it is quoted. */
  readonly discreet?: boolean;
  /** The rule is about likely harm, so a suspect fault is its violation. */
  readonly suspectCounts?: boolean;
}

export const CURED_BY_MERGE = 'Another MachineConfig may supply it.';
export const ALREADY_THERE = 'This change did not bring it.';

/** Words a fault and weighs it. None comes back if the release takes what it is about. */
export function findingsFor(fault: Fault, at: Circumstances): Finding[] {
  const certainty = fault.rejectedBy ? certaintyOf(fault.rejectedBy, at.versions) : 'certain';
  if (certainty === 'none') return [];

  const discreet = at.discreet === true || holdsUrl(fault.value ?? '');
  const value = fault.value && !discreet && `(${quote(fault.value)})`;
  const statement = [at.prefix, fault.field, value, fault.problem].filter(Boolean).join(' ');
  if (fault.type === 'unchecked') return [gap(statement)];

  const release =
    certainty === 'certain'
      ? ` on ${at.versions.map(shellQuote).join(' and ')}`
      : ' on some releases, and this may be one';
  const counts =
    certainty === 'certain' && !at.excuse && (fault.type !== 'suspect' || at.suspectCounts);
  return [
    {
      level: counts ? 'violation' : 'warning',
      message: `${statement}${fault.rejectedBy ? release : ''}.${at.excuse ? ` ${at.excuse}` : ''}`,
      remedy: (!discreet && fault.hint) || fault.fix,
      field: fault.field,
    },
  ];
}
