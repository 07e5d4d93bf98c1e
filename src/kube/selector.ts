import * as v from 'valibot';
import { list, stringMap, text, type StringMap } from './shape.ts';

export const labelSelector = v.nullish(
  v.object({
    matchLabels: stringMap,
    matchExpressions: list(v.object({ key: text, operator: text, values: list(v.string()) })),
  }),
);
export type LabelSelector = NonNullable<v.InferOutput<typeof labelSelector>>;

/** Matches as MCO does, for which an absent or empty selector selects nothing. */
export function selects(selector: LabelSelector | null | undefined, labels: StringMap): boolean {
  if (!selector) return false;
  const requirements = [
    ...Object.entries(selector.matchLabels).map(([key, value]) => ({
      key,
      operator: 'In',
      values: [value],
    })),
    ...selector.matchExpressions,
  ];
  return (
    requirements.length > 0 &&
    requirements.every(({ key, operator, values }) => {
      const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
      const listed = value !== undefined && values.includes(value);
      if (operator === 'In') return listed;
      if (operator === 'NotIn') return !listed;
      return operator === (value === undefined ? 'DoesNotExist' : 'Exists');
    })
  );
}
