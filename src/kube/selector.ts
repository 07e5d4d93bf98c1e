import * as v from 'valibot';
import { memoize } from './memoize.ts';
import { list, stringMap, text, type StringMap } from './shape.ts';

export const labelSelector = v.nullish(
  v.object({
    matchLabels: stringMap,
    matchExpressions: list(v.object({ key: text, operator: text, values: list(v.string()) })),
  }),
);
export type LabelSelector = NonNullable<v.InferOutput<typeof labelSelector>>;

export interface Requirement {
  /** Where it is in its selector: `matchLabels`, or `matchExpressions[0]`. */
  readonly field: string;
  readonly key: string;
  readonly operator: string;
  readonly values: readonly string[];
}

/** A reason for which Kubernetes cannot parse a selector. A CRD's schema catches none of them. */
export interface SelectorError {
  readonly field: string;
  readonly cause: 'key' | 'value' | 'operator' | 'needs-values' | 'takes-no-values';
  /** The key, value or operator at fault. */
  readonly text: string;
}

const LABEL_NAME = /^[a-z\d]([\w.-]{0,61}[a-z\d])?$/i;
const DNS_LABEL = /^[a-z\d]([a-z\d-]*[a-z\d])?$/;
const MAX_PREFIX_LENGTH = 253;

export const requirementsOf = memoize((selector: LabelSelector): readonly Requirement[] => [
  ...Object.entries(selector.matchLabels).map(([key, value]) => ({
    field: 'matchLabels',
    key,
    operator: 'In',
    values: [value],
  })),
  ...selector.matchExpressions.map((expression, index) => ({
    field: `matchExpressions[${index}]`,
    ...expression,
  })),
]);

export const selectorErrors = memoize((selector: LabelSelector): readonly SelectorError[] =>
  requirementsOf(selector).flatMap(errorsOf),
);

/** An absent selector is valid, and selects nothing. */
export function isInvalid(selector: LabelSelector | null | undefined): boolean {
  return !!selector && selectorErrors(selector).length > 0;
}

/** `{}`, which is not the same as no selector. */
export function isEmpty(selector: LabelSelector | null | undefined): boolean {
  return !!selector && requirementsOf(selector).length === 0;
}

/** Matches as MCO does, for which an absent, empty or invalid selector selects nothing. */
export function selects(selector: LabelSelector | null | undefined, labels: StringMap): boolean {
  if (!selector || isEmpty(selector) || isInvalid(selector)) return false;
  return requirementsOf(selector).every(({ key, operator, values }) => {
    const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
    const listed = value !== undefined && values.includes(value);
    if (operator === 'In') return listed;
    if (operator === 'NotIn') return !listed;
    return operator === (value === undefined ? 'DoesNotExist' : 'Exists');
  });
}

function errorsOf({ field, key, operator, values }: Requirement): SelectorError[] {
  const errors: SelectorError[] = [];
  if (!isLabelKey(key)) errors.push({ field, cause: 'key', text: key });
  if (operator === 'In' || operator === 'NotIn') {
    if (values.length === 0) errors.push({ field, cause: 'needs-values', text: operator });
  } else if (operator === 'Exists' || operator === 'DoesNotExist') {
    if (values.length > 0) errors.push({ field, cause: 'takes-no-values', text: operator });
  } else {
    errors.push({ field, cause: 'operator', text: operator });
  }
  const malformed = values.find((value) => value !== '' && !LABEL_NAME.test(value));
  if (malformed) errors.push({ field, cause: 'value', text: malformed });
  return errors;
}

function isLabelKey(key: string): boolean {
  const slash = key.indexOf('/');
  if (!LABEL_NAME.test(key.slice(slash + 1)) || slash > MAX_PREFIX_LENGTH) return false;
  const prefix = slash === -1 ? [] : key.slice(0, slash).split('.');
  return prefix.every((label) => DNS_LABEL.test(label));
}
