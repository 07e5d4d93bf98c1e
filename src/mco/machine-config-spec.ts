import { CannotTell } from '../kube/cannot-tell.ts';
import { conform, type Conformed } from '../kube/conform.ts';
import { memoize } from '../kube/memoize.ts';
import { isRecord } from '../kube/shape.ts';
import { capped, invalid, notingIn, suspect, unchecked, type Fault } from './fault.ts';
import { GzipTester } from './ignition/gzip.ts';
import { CONFIG, readIgnition, type ReadIgnition } from './ignition/old-read.ts';
import { storageFaults } from './ignition/storage.ts';
import { systemdFaults } from './ignition/systemd.ts';
import { userFaults } from './ignition/users.ts';
import { KNOWN_EXTENSIONS, rejectsExtension, rejectsKernelType } from './releases.ts';

export const MACHINE_CONFIG_SPEC = {
  config: 'any',
  extensions: ['string'],
  fips: 'boolean',
  kernelArguments: ['string'],
  kernelType: 'string',
  osImageURL: 'string',
  baseOSExtensionsContainerImage: 'string',
} as const;

export interface Spec extends Conformed<typeof MACHINE_CONFIG_SPEC> {
  readonly ignition: ReadIgnition;
  /** Those outside `config`, which the API server or HyperShift refuses before MCO sees them. */
  readonly wrongTypes: readonly Fault[];
  /** It comes from a dump that has removed its files and users. */
  readonly stripped: boolean;
}

export interface Manifest {
  readonly [field: string]: unknown;
}

/** A real rendered config has a tenth of this. */
const MAX_VALUES = 20_000;

export const specOf = memoize(({ spec, stripped }: Manifest): Spec => {
  refuseVastSpec(spec);
  const wrongTypes: Fault[] = [];
  const fields = conform(spec, MACHINE_CONFIG_SPEC, 'spec', notingIn(wrongTypes));
  return {
    ...fields,
    wrongTypes,
    stripped: stripped === true,
    ignition: readIgnition(fields?.config),
  };
});

function refuseVastSpec(spec: unknown): void {
  const values = [spec];
  for (const value of values) {
    for (const child of typeof value === 'object' ? Object.values(value ?? {}) : []) {
      if (values.push(child) > MAX_VALUES) {
        throw new CannotTell(`a MachineConfig holds more than ${MAX_VALUES} values`);
      }
    }
  }
}

/** The faults that show in one MachineConfig alone. */
export const machineConfigFaults = memoize(
  (machineConfig: Manifest, gzip?: GzipTester): readonly Fault[] => {
    const spec = specOf(machineConfig);
    if (isRedacted(spec)) return [unchecked(CONFIG, 'has been redacted')];
    const { ignition } = spec;
    return capped([
      ...(spec.stripped ? [unchecked(CONFIG, 'has had its files and users removed')] : []),
      ...ignition.faults,
      ...storageFaults(ignition, gzip ?? new GzipTester()),
      ...systemdFaults(ignition),
      ...userFaults(ignition),
      ...osFaults(spec),
    ]);
  },
);

function osFaults(spec: Spec): Fault[] {
  const { kernelType, extensions = [], osImageURL } = spec;
  const faults = extensions.map((name = '', index) =>
    invalid(
      `spec.extensions[${index}]`,
      'is not an extension that MCO has',
      `Depending on the release, it has ${KNOWN_EXTENSIONS.filter((known) => known !== name).join(', ')}.`,
      {
        value: name,
        rejectedBy: rejectsExtension(name),
      },
    ),
  );
  if (kernelType) {
    const fix = 'Use default, realtime or, from 4.15, 64k-pages.';
    faults.push(
      invalid('spec.kernelType', 'is not a kernel that MCO has', fix, {
        value: kernelType,
        rejectedBy: rejectsKernelType(kernelType),
      }),
    );
  }
  if (kernelType === '64k-pages') {
    faults.push(
      suspect(
        'spec.kernelType',
        'works only on aarch64 nodes',
        'Keep other nodes out of the pool.',
        kernelType,
      ),
    );
  }
  if (osImageURL) {
    const fix = 'Check that nodes can pull it, and replace it at each upgrade.';
    faults.push(
      suspect('spec.osImageURL', 'pins the OS image, which upgrades then leave alone', fix),
    );
  }
  return [...faults, ...kernelDevelFaults([spec])];
}

/** The extension and the kernel may come from different configs of a pool. */
export function kernelDevelFaults(merged: readonly Spec[]): Fault[] {
  if (!merged.some(wantsKernelDevel) || !merged.some(wantsOtherKernel)) return [];
  return [
    invalid(
      'spec',
      'combines the extension kernel-devel with a kernelType that is not default',
      'A pool can have only one of the two.',
    ),
  ];
}

export function wantsKernelDevel({ extensions }: Spec): boolean {
  return extensions?.includes('kernel-devel') ?? false;
}

export function wantsOtherKernel({ kernelType }: Spec): boolean {
  return kernelType === 'realtime' || kernelType === '64k-pages';
}

/** mco-sanitize puts a map with this key in place of the contents of files, units and drop-ins. */
export function isRedacted({ config }: Spec): boolean {
  // A drop-in's contents are the deepest: config.systemd.units[].dropins[].contents.
  const holdsMark = (value: unknown, levels: number): boolean =>
    (isRecord(value) && '_REDACTED' in value) ||
    (levels > 0 &&
      typeof value === 'object' &&
      Object.values(value ?? {}).some((child) => holdsMark(child, levels - 1)));
  return holdsMark(config, 6);
}
