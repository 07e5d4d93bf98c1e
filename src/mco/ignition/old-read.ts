import { conform, LENIENTLY, type Conformed } from '../../kube/conform.ts';
import { invalid, notingIn, type Fault } from '../fault.ts';
import { NEWEST_IGNITION_3_MINOR, rejectsIgnition3 } from '../releases.ts';
import { SPEC_2, spec3Layout, type Ignition } from './old-layout.ts';

export const CONFIG = 'spec.config';

export interface ReadIgnition {
  readonly major: 2 | 3;
  readonly minor: number;
  /** In the shape of spec 3, without any value of the wrong type. */
  readonly config: Ignition;
  /** Those of version and type. */
  readonly faults: readonly Fault[];
}

/** Reads on after a bad version, so that mending it uncovers no faults that seem new. */
export function readIgnition(value: unknown): ReadIgnition {
  const faults: Fault[] = [];
  const decoding = { ...notingIn(faults), foldCase: true };
  const quietly = { ...LENIENTLY, foldCase: true };
  const version = conform(value, { ignition: { version: 'string' } }, CONFIG, quietly)?.ignition
    ?.version;
  const [, major, minor = NEWEST_IGNITION_3_MINOR] = (
    /^(\d+)\.(\d+)/.exec(version ?? '') ?? []
  ).map(Number);
  if (value !== undefined && value !== null) faults.push(...versionFaults(version));

  const config =
    major === 2
      ? fromSpec2(conform(value, SPEC_2, CONFIG, decoding) ?? {})
      : (conform(value, spec3Layout(minor), CONFIG, decoding) ?? {});
  return { major: major === 2 ? 2 : 3, minor, config, faults };
}

function versionFaults(version: string | undefined): Fault[] {
  const field = `${CONFIG}.ignition.version`;
  const fix = 'Write a full version such as 3.2.0, which every release takes.';
  if (!version) return [invalid(field, 'is missing', fix)];
  const [, major, minor = 0] = (/^(\d+)\.(\d+)\.0+$/.exec(version) ?? []).map(Number);
  if (major === 2 && minor <= 2) return [];
  const rejectedBy = major === 3 ? rejectsIgnition3(minor) : undefined;
  return [invalid(field, 'is not a version that MCO reads', fix, { value: version, rejectedBy })];
}

function fromSpec2(config: Conformed<typeof SPEC_2>): Ignition {
  const { files, filesystems } = config.storage ?? {};
  return {
    ...config,
    storage: {
      ...config.storage,
      files: files?.map((file) => ({ ...file, append: file?.append ? [file.contents] : [] })),
      filesystems: filesystems?.flatMap((filesystem) => filesystem?.mount ?? []),
    },
  };
}

/** A list's entries with their fields' paths. Go reads a null entry as an empty one. */
export function entriesOf<T extends object>(
  list: readonly (T | undefined)[] | undefined,
  field: string,
): [entry: Partial<T>, field: string][] {
  return (list ?? []).map((entry, index) => [entry ?? {}, `${field}[${index}]`]);
}
