import { diffChars } from 'diff';
import type { Layout } from '../../../kube/conform.ts';
import { memoize } from '../../../kube/memoize.ts';
import { isRecord } from '../../../kube/shape.ts';
import { CONFIG, withoutEmpty } from '../../../mco/ignition/decode.ts';
import { SPEC_3, spec3Layout } from '../../../mco/ignition/layout.ts';
import { spec2Layout } from '../../../mco/ignition/spec-2-layout.ts';
import { MACHINE_CONFIG_SPEC, type Spec } from '../../../mco/spec.ts';
import type { FieldFindings } from '../field-findings.ts';

interface UnknownKey {
  readonly key: string;
  readonly value: unknown;
  readonly parent: string;
  /** The keys that may stand there, and those of them that do. */
  readonly allowed: readonly string[];
  readonly siblings: Readonly<Record<string, unknown>>;
}

/** Anything else may be a line of a file that lost its indentation, and is not repeated. */
const FIELD_NAME = /^[a-z_-]{1,40}$/i;
const MAX_WARNINGS = 20;

/** Butane turns these into a source. Ignition ignores them, so the file's contents would be lost. */
export function refuseButaneContents(spec: Spec, findings: FieldFindings): void {
  for (const { parent, key } of unknownKeysOf(spec).filter(replacesSource)) {
    findings.error(
      `${parent}.${key}`,
      'is a field of Butane, which MCO ignores, so these contents would never reach a node',
      'Put the contents in a data URL under "source", or write a Butane file and run butane first.',
    );
  }
}

export function warnOfUnknownKeys(spec: Spec, findings: FieldFindings): void {
  const { major, minor } = spec.ignition;
  const ignored = `Ignition ${major}.${minor} does not have, so it is ignored`;
  const remedy = 'Check its spelling and its indentation.';
  const keys = unknownKeysOf(spec).filter((key) => !replacesSource(key) && !isHarmless(key));
  for (const unknown of keys.slice(0, MAX_WARNINGS)) {
    if (FIELD_NAME.test(unknown.key) && !findings.wording.discreet) {
      findings.warning(
        `${unknown.parent}.${unknown.key}`,
        `is a field that ${ignored}`,
        hintFor(unknown) ?? remedy,
      );
    } else {
      findings.warning(unknown.parent, `holds a field that ${ignored}`, remedy);
    }
  }
}

function replacesSource({ key, allowed, siblings }: UnknownKey): boolean {
  return ['inline', 'local'].includes(key) && allowed.includes('source') && !siblings.source;
}

/** Configs that were moved on from spec 2 are full of its empty sections and of `filesystem: root`. */
function isHarmless({ key, value }: UnknownKey): boolean {
  if (key === 'filesystem' && value === 'root') return true;
  return value === null || value === '' || !('value' in withoutEmpty({ value }));
}

function hintFor({ key, parent, allowed }: UnknownKey): string | undefined {
  const place = `${parent}.${key}`.replace(/\[\d+\]/g, '');
  const homes = FIELDS_OF_SPEC_3.filter((field) => field.endsWith(`.${key}`));
  if (parent === CONFIG && key in MACHINE_CONFIG_SPEC) return `It belongs at spec.${key}.`;
  if (homes.includes(place)) return 'It needs a later ignition.version.';
  const plain = key.toLowerCase().replace(/[_-]/g, '');
  const meant = allowed.find((name) => editsBetween(name.toLowerCase(), plain) <= 2);
  if (meant) return `Did you mean ${meant}?`;
  const shared = (field: string): number =>
    field.split('.').findIndex((part, index) => part !== place.split('.')[index]);
  const [nearest] = homes.toSorted((a, b) => shared(b) - shared(a));
  return nearest && `It may belong at ${nearest}: check its indentation.`;
}

function editsBetween(a: string, b: string): number {
  return diffChars(a, b).reduce(
    (sum, { added, removed, count }) => sum + (added || removed ? count : 0),
    0,
  );
}

const FIELDS_OF_SPEC_3 = fieldsOf(SPEC_3, CONFIG);

function fieldsOf(layout: Layout, field: string): string[] {
  if (typeof layout === 'string') return [];
  return Object.entries(layout).flatMap(([key, child]) =>
    Array.isArray(layout)
      ? fieldsOf(child, field)
      : [`${field}.${key}`, ...fieldsOf(child, `${field}.${key}`)],
  );
}

const unknownKeysOf = memoize(({ config, ignition: { major, minor } }: Spec): UnknownKey[] => [
  ...findUnknownKeys(config, (major === 2 ? spec2Layout : spec3Layout)(minor), CONFIG),
]);

function* findUnknownKeys(given: unknown, layout: Layout, parent: string): Generator<UnknownKey> {
  if (typeof layout === 'string') return;
  const fields = Object.entries(layout);
  if (Array.isArray(layout)) {
    for (const [index, item] of Array.isArray(given) ? given.entries() : []) {
      yield* findUnknownKeys(item, layout[0] as Layout, `${parent}[${index}]`);
    }
  } else if (isRecord(given)) {
    for (const [key, value] of Object.entries(given)) {
      const known = fields.find(([name]) => name.toLowerCase() === key.toLowerCase());
      if (known) yield* findUnknownKeys(value, known[1], `${parent}.${known[0]}`);
      else yield { key, value, parent, allowed: Object.keys(layout), siblings: given };
    }
  }
}
