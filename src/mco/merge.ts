import { isRecord } from '../kube/shape.ts';

export type Fields = Readonly<Record<string, unknown>>;

/** The lists in which Ignition allows repeats, and so joins end to end. */
const CONCATENATED = new Set(['append', 'options', 'mountOptions']);

/** What Ignition matches the items of a list by. LUKS has a name and a device, and goes by name. */
export function mergeKey(item: unknown): string {
  if (!isRecord(item)) return String(item);
  const { name, device, path, number, label, url, source } = item;
  const key = name ?? device ?? path ?? number ?? label ?? url ?? source;
  return typeof key === 'string' || typeof key === 'number' ? String(key) : '';
}

/** Ignition's merge: whatever the later config leaves unset, it inherits from the earlier one. */
export function mergeFields(earlier: Fields, later: Fields): Fields {
  const merged: Record<string, unknown> = { ...earlier };
  for (const [field, value] of Object.entries(later)) {
    merged[field] = mergeValues(earlier[field], value, field);
  }
  return merged;
}

function mergeValues(earlier: unknown, later: unknown, field: string): unknown {
  if (isRecord(earlier) && isRecord(later)) return mergeFields(earlier, later);
  if (!Array.isArray(earlier) || !Array.isArray(later)) return later;
  const items = [earlier, later].flat() as unknown[];
  if (CONCATENATED.has(field)) return items;
  const byKey = new Map<string, unknown>();
  for (const item of items) {
    byKey.set(mergeKey(item), mergeValues(byKey.get(mergeKey(item)), item, ''));
  }
  return [...byKey.values()];
}
