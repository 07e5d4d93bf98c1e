import type { Decoding, Layout } from './conform.ts';
import { isRecord } from './shape.ts';

export interface UnknownKey {
  readonly key: string;
  readonly value: unknown;
  /** The field that holds it; empty at the top. */
  readonly parent: string;
  /** The keys that may stand there, and the mapping in which it does. */
  readonly allowed: readonly string[];
  readonly siblings: Readonly<Record<string, unknown>>;
}

/** The keys that `conform` would drop. */
export function* findUnknownKeys(
  given: unknown,
  layout: Layout,
  parent: string,
  decoding: Pick<Decoding, 'foldCase'> = {},
): Generator<UnknownKey> {
  if (typeof layout === 'string') return;
  if (Array.isArray(layout)) {
    for (const [index, item] of Array.isArray(given) ? given.entries() : []) {
      yield* findUnknownKeys(item, layout[0] as Layout, `${parent}[${index}]`, decoding);
    }
  } else if (isRecord(given)) {
    const fold = (key: string): string => (decoding.foldCase ? key.toLowerCase() : key);
    const fields = Object.entries(layout);
    for (const [key, value] of Object.entries(given)) {
      const known = fields.find(([name]) => fold(name) === fold(key));
      if (known) yield* findUnknownKeys(value, known[1], fieldIn(parent, known[0]), decoding);
      else yield { key, value, parent, allowed: Object.keys(layout), siblings: given };
    }
  }
}

/** The path of every field of a layout, with no list indexes. */
export function fieldsOf(layout: Layout, parent: string): string[] {
  if (typeof layout === 'string') return [];
  return Object.entries(layout).flatMap(([key, child]) =>
    Array.isArray(layout)
      ? fieldsOf(child, parent)
      : [fieldIn(parent, key), ...fieldsOf(child, fieldIn(parent, key))],
  );
}

export function fieldIn(parent: string, key: string): string {
  return parent ? `${parent}.${key}` : key;
}
