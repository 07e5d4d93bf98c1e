import { hasStatus } from '../../kube/client/api-client.ts';
import { DamagedCopy } from './format.ts';

export const FAILURE_REASONS = [
  'forbidden',
  'quota',
  'full',
  'incomplete',
  'damaged',
  'other',
] as const;
export type FailureReason = (typeof FAILURE_REASONS)[number];

/** Only copies that must stay are left, and the next one does not fit beside them. */
export class ArchiveFull extends Error {}

/** A replica stopped, or was refused, between two Secrets of one copy. */
export class IncompleteCopy extends Error {}

export function reasonFor(error: unknown): FailureReason {
  if (error instanceof ArchiveFull) return 'full';
  if (error instanceof IncompleteCopy) return 'incomplete';
  if (error instanceof DamagedCopy) return 'damaged';
  if (hasStatus(error, 403)) return error.message.includes('quota') ? 'quota' : 'forbidden';
  return error instanceof Error && error.cause ? reasonFor(error.cause) : 'other';
}
