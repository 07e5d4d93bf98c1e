import { isRecord } from '../kube/shape.ts';
import { specOf, type Manifest } from './machine-config-spec.ts';

/**
 * A section as its single settings, keyed by their place in it. MCO's merge overrides field by
 * field, so in this form a merge is a union and two configs can be compared one setting at a time.
 */
export type Settings = ReadonlyMap<string, unknown>;

/** What a running node cannot change. */
export const SECTIONS = [
  'storage.disks',
  'storage.filesystems',
  'storage.raid',
  'storage.directories',
  'storage.links',
  'kernelArguments',
  'passwd.groups',
  'passwd.users',
  'fips',
] as const;
export type Section = (typeof SECTIONS)[number];

/** Stands for the settings that a dump has removed. */
export const UNKNOWN_SETTING = 'unknown';

export function fieldOf(section: Section): string {
  return section === 'fips' ? 'spec.fips' : `spec.config.${section}`;
}

/** One section of some MachineConfigs, which come in merge order. */
export function mergedSettings(inputs: readonly Manifest[], section: Section): Settings {
  const settings = new Map<string, unknown>();
  for (const { fips, ignition, stripped } of inputs.map(specOf)) {
    if (section === 'passwd.users' && stripped) settings.set(UNKNOWN_SETTING, true);
    // One `fips: true` is enough, so a false one overrides nothing.
    const root: unknown = { ...ignition.config, fips: fips || undefined };
    flatten(
      section.split('.').reduce((value, key) => (isRecord(value) ? value[key] : undefined), root),
      [],
      settings,
    );
  }
  // A rendered config may spell out a default or leave it out.
  return new Map([...settings].filter(([, value]) => value));
}

function flatten(value: unknown, place: readonly unknown[], into: Map<string, unknown>): void {
  if (Array.isArray(value)) {
    for (const item of value) flatten(item, [...place, identityOf(item)], into);
  } else if (isRecord(value)) {
    for (const [key, child] of Object.entries(value)) flatten(child, [...place, key], into);
  } else if (value !== undefined) {
    into.set(JSON.stringify(place), value);
  }
}

/** What Ignition matches list entries by. */
function identityOf(item: unknown): unknown {
  return isRecord(item)
    ? (item.device ?? item.path ?? item.name ?? (item.number || item.label))
    : item;
}

/**
 * What going from one merge to another does to a pool whose nodes run `running`. Taking back one of
 * several bad changes is a step of the repair, although the pool stays stuck.
 */
export function effectOn(
  section: Section,
  running: Settings,
  before: Settings,
  after: Settings,
): 'none' | 'still-stuck' | 'worse' {
  const stuckOn = new Set(irreconcilable(section, running, before));
  const moved = irreconcilable(section, running, after).filter(
    (key) => stuckOn.size === 0 || before.get(key) !== after.get(key),
  );
  if (moved.length === 0) return 'none';
  // One bad user spoils the whole section, so it is not the fault of an SSH key that changes later.
  if (section === 'passwd.users' && stuckOn.size > 0) return 'still-stuck';
  return moved.every((key) => stuckOn.has(key)) ? 'still-stuck' : 'worse';
}

/** The settings that keep a running node from going from one config to another. */
export function irreconcilable(section: Section, from: Settings, to: Settings): string[] {
  if (section === 'storage.links' && to.size === 0) return [];
  if (section === 'passwd.users' && hasOnlyCoreLogin(to)) return [];
  return [...new Set([...from.keys(), ...to.keys()])].filter(
    (key) => from.get(key) !== to.get(key),
  );
}

/** The daemon can apply a change of users if what results is core's keys or password, and no more. */
function hasOnlyCoreLogin(users: Settings): boolean {
  const beyondName = [...users.keys()].filter((key) => key !== '["core","name"]');
  const isLogin = (key: string): boolean =>
    /^\["core","(sshAuthorizedKeys|passwordHash)"/.test(key);
  return users.size === 0 || (beyondName.length > 0 && beyondName.every(isLogin));
}
