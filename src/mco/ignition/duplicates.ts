import { invalid, type Fault } from '../fault.ts';

/** A fault for each key that was listed before. A key that is secret is not quoted. */
export function duplicateFaults(
  keys: readonly [key: string | undefined, field: string][],
  secret = false,
): Fault[] {
  const first = new Set<string>();
  return keys.flatMap(([key, field]) => {
    if (!key) return [];
    const repeated = first.has(key);
    first.add(key);
    return repeated
      ? [
          invalid(field, 'is listed twice', 'Keep one of them.', {
            value: secret ? undefined : key,
          }),
        ]
      : [];
  });
}
