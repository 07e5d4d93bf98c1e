import { fieldIn, fieldNamed, type Decoding, type Layout, type Struct } from './conform.ts';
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
    for (const [key, value] of Object.entries(given)) {
      const name = fieldNamed(key, layout, decoding);
      const child = name && (layout as Struct)[name];
      if (!child) yield { key, value, parent, allowed: Object.keys(layout), siblings: given };
      else if (isRecord(value) || Array.isArray(value)) {
        yield* findUnknownKeys(value, child, fieldIn(parent, name), decoding);
      }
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
