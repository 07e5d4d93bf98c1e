// Most writes are of one config that shares no file or unit with any other. The rest of its pool
// then merges as it did, and a review need not go through hundreds of entries that cannot change.
import { isDeepStrictEqual } from 'node:util';
import { memoize } from '../kube/memoize.ts';
import type { DigestedConfig, DigestedEntry, Section } from './digest.ts';
import { ancestorsOf, bytesLeftIn, mergedFaults, pathsOfUnit } from './merged-faults.ts';
import { inputsNamed, mergeAlone, render, type RenderedConfig, type Renders } from './render.ts';

const NARROWED = ['storage.files', 'systemd.units'] as const satisfies Section[];

/**
 * The renders before and after one config is written, with no files or units but its own. They have
 * the diff and the faults that the whole renders have. Undefined wherever that is in doubt.
 */
export function narrowRenders(
  whole: RenderedConfig,
  inputs: readonly DigestedConfig[],
  release: number,
): Renders | undefined {
  const stored = inputsOf(whole);
  const [written, another] = inputs.filter((input) => !stored.has(input));
  if (!written || another) return undefined;
  const [old] = inputsNamed(whole, [written.name]);
  const isOnlyChange = inputs.length === stored.size + (old ? 0 : 1);
  const keepsItsPlace = !old || isDeepStrictEqual(old.labels, written.labels);
  if (!isOnlyChange || !keepsItsPlace || !hasRoomFor(whole, written)) return undefined;
  if (![old, written].every((config) => !config || standsApart(config, whole))) return undefined;

  const entriesWith = (config: DigestedConfig | undefined): RenderedConfig['entries'] => {
    const own = mergeAlone(config, release);
    return { ...whole.entries, ...Object.fromEntries(NARROWED.map((at) => [at, own[at]])) };
  };
  return {
    before: { ...whole, entries: entriesWith(old) },
    after: render(inputs, release, entriesWith(written)),
  };
}

const inputsOf = memoize(({ inputs }: RenderedConfig) => new Set(inputs));

function hasRoomFor(whole: RenderedConfig, written: DigestedConfig): boolean {
  const size = entriesIn(written).reduce((sum, entry) => sum + entry.size, 0);
  return isSettled(whole) && size <= bytesLeftIn(whole);
}

/** In a smaller pool, one config decides whether MCO tidies the files of the others. */
const isSettled = memoize(
  (whole: RenderedConfig) =>
    mergedFaults(whole).length === 0 &&
    whole.inputs.filter(({ hasIgnition }) => hasIgnition).length > 2,
);

function standsApart(config: DigestedConfig, whole: RenderedConfig): boolean {
  const { names, directories } = footprintOf(config);
  const owners = ownersIn(whole);
  const isFree = (name: string): boolean =>
    owners.get(name)?.every((owner) => owner === config.name) ?? true;
  return (
    [...config.entries.keys()].every((section) => NARROWED.some((at) => at === section)) &&
    [...names, ...names.map(asDirectory), ...directories].every(isFree)
  );
}

/** The paths and names that a config writes, and the directories that its files lie in. */
function footprintOf(config: DigestedConfig): { names: string[]; directories: string[] } {
  const { entries } = config;
  return {
    names: [
      ...entriesIn(config).map(({ key }) => key),
      ...(entries.get('systemd.units') ?? []).flatMap(pathsOfUnit),
    ],
    directories: (entries.get('storage.files') ?? []).flatMap(ancestorsOf),
  };
}

const ownersIn = memoize(({ inputs }: RenderedConfig) => {
  // Two owners of a name are enough to show that it is shared.
  const owners = new Map<string, string[]>();
  for (const input of inputs) {
    const { names, directories } = footprintOf(input);
    for (const name of new Set([...names, ...directories.map(asDirectory)])) {
      owners.set(name, [...(owners.get(name) ?? []).slice(0, 1), input.name]);
    }
  }
  return owners;
});

function asDirectory(path: string): string {
  return `${path}/`;
}

function entriesIn({ entries }: DigestedConfig): DigestedEntry[] {
  return [...entries.values()].flat();
}
