import { DAY_MS } from '../../kube/time.ts';
import type { Copy } from './copies.ts';

export interface Retention {
  readonly keepDays: number;
  readonly maxBytes: number;
}

/** Each Secret costs etcd more than its data, so tiny copies cannot make the archive endless. */
const OVERHEAD_BYTES = 16 * 1024;

/** Each referenced config's checksum, or undefined for one that is lost or cannot be read. */
export type Checksums = ReadonlyMap<string, string | undefined>;

interface Upkeep {
  /** Their time starts to run. */
  readonly released: readonly Copy[];
  /** Their time stops. */
  readonly neededAgain: readonly Copy[];
  readonly expired: readonly Copy[];
}

/** What is due for these copies, of which the most recent come first. */
export function upkeepOf(
  copies: readonly Copy[],
  referenced: Checksums,
  { keepDays }: Retention,
  now: Date,
): Upkeep {
  const needed = new Set([...referenced].flatMap((entry) => neededFor(copies, ...entry)));
  const others = copies.filter((copy) => !needed.has(copy));
  const cutoff = new Date(now.getTime() - keepDays * DAY_MS);
  return {
    released: others.filter(({ unreferencedSince }) => !unreferencedSince),
    neededAgain: [...needed].filter(({ unreferencedSince }) => unreferencedSince),
    expired: others.filter(({ unreferencedSince: since }) => since && since <= cutoff),
  };
}

/** The copy of a config's present contents, and until that is complete, the latest that is. */
function neededFor(copies: readonly Copy[], config: string, sha256: string | undefined): Copy[] {
  const own = copies.filter((copy) => copy.config === config);
  const present = own.find((copy) => copy.sha256 === sha256);
  const latest = present?.complete ? undefined : own.find(({ complete }) => complete);
  return [present, latest].filter((copy) => copy !== undefined);
}

export function sizeOf(copies: readonly { readonly bytes: number }[]): number {
  return copies.reduce((sum, { bytes }) => sum + bytes + OVERHEAD_BYTES, 0);
}

/**
 * The copies to drop, the longest unused first, so that `bytes` more will fit. Undefined if even
 * dropping all that may go would not be enough.
 */
export function evictionsFor(
  bytes: number,
  copies: readonly Copy[],
  mayGo: (copy: Copy) => boolean,
  { maxBytes }: Retention,
): Copy[] | undefined {
  const candidates = copies.filter(mayGo);
  const evictions: Copy[] = [];
  while (sizeOf([...copies, { bytes }]) - sizeOf(evictions) > maxBytes) {
    const oldest = candidates.pop();
    if (!oldest) return undefined;
    evictions.push(oldest);
  }
  return evictions;
}
