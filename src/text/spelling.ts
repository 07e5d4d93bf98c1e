import { diffChars } from 'diff';

const MAX_EDITS = 2;

/** The name that was probably meant, whatever the case and with any `_` or `-` left out. */
export function nameMeantBy(written: string, names: readonly string[]): string | undefined {
  const edits = (name: string): number => editsBetween(plain(name), plain(written));
  return names.filter((name) => edits(name) <= MAX_EDITS).sort((a, b) => edits(a) - edits(b))[0];
}

function plain(name: string): string {
  return name.toLowerCase().replace(/[_-]/g, '');
}

function editsBetween(a: string, b: string): number {
  if (Math.abs(a.length - b.length) > MAX_EDITS) return Infinity;
  const changes = diffChars(a, b).filter(({ added, removed }) => added || removed);
  return changes.reduce((sum, { count }) => sum + count, 0);
}
