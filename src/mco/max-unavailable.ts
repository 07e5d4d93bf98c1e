/** A pool's `spec.maxUnavailable`, as it is written. */
export type MaxUnavailable = number | string | null | undefined;

export interface Amount {
  readonly value: number;
  readonly percent: boolean;
}

/** Undefined if MCO cannot read it. A string has to be a percentage, so even "2" is unreadable. */
export function parseMaxUnavailable(written: MaxUnavailable): Amount | undefined {
  if (typeof written === 'string') {
    return /^[-+]?\d+%$/.test(written) ? { value: parseInt(written), percent: true } : undefined;
  }
  const value = written ?? 1;
  return Number.isInteger(value) ? { value, percent: false } : undefined;
}

/**
 * How many of a pool's nodes may be unavailable at once, which may be more than it has. It is 0
 * only if the value is unreadable or negative, and then the pool never rolls.
 */
export function maxUnavailableNodes(written: MaxUnavailable, nodes: number): number {
  const amount = parseMaxUnavailable(written);
  if (!amount || amount.value < 0) return 0;
  return Math.max(1, amount.percent ? Math.floor((amount.value * nodes) / 100) : amount.value);
}
