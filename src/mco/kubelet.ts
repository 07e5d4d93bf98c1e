import { conform, type Conformed } from '../kube/conform.ts';
import { durationSign, quantitySign } from '../kube/quantity.ts';
import { isRecord } from '../kube/shape.ts';
import { quote } from '../text/escape.ts';
import { capped, invalid, suspect, type Fault } from './fault.ts';
import type { Manifest } from './machine-config-spec.ts';

const FIELD = 'spec.kubeletConfig';
const NEVER_NEGATIVE = [
  'maxPods',
  'podsPerCore',
  'kubeAPIQPS',
  'kubeAPIBurst',
  'registryPullQPS',
  'registryBurst',
] as const;
const CHOICES = {
  topologyManagerPolicy: ['none', 'best-effort', 'restricted', 'single-numa-node'],
  topologyManagerScope: ['container', 'pod'],
};
const RESERVABLE = ['cpu', 'memory', 'ephemeral-storage', 'pid'];
const SIGNAL =
  /^((allocatableM|m)emory\.available|pid\.available|(node|image|container)fs\.(available|inodesFree))$/;
const REFUSED_BY_MCO = ['cgroupDriver', 'clusterDNS', 'clusterDomain', 'featureGates'];
const IGNORED = 'so MCO ignores the whole KubeletConfig';
const DEFAULT_IMAGE_GC = { high: 85, low: 80 };

const LAYOUT = {
  systemReserved: 'strings',
  kubeReserved: 'strings',
  evictionHard: 'strings',
  evictionSoft: 'strings',
  evictionSoftGracePeriod: 'strings',
  imageGCHighThresholdPercent: 'integer',
  imageGCLowThresholdPercent: 'integer',
  maxPods: 'integer',
  podsPerCore: 'integer',
  kubeAPIQPS: 'integer',
  kubeAPIBurst: 'integer',
  registryPullQPS: 'integer',
  registryBurst: 'integer',
  topologyManagerPolicy: 'string',
  topologyManagerScope: 'string',
} as const;
type Kubelet = Conformed<typeof LAYOUT>;

/** An invalid value stops the kubelet. A suspect one is refused by MCO, and reaches no node. */
export function kubeletFaults({ spec }: Manifest): Fault[] {
  const { kubeletConfig, logLevel } = isRecord(spec) ? spec : {};
  const faults: Fault[] = [];
  const mistyped = new Set<string>();
  const onWrongType = (field: string, expected: string): void => {
    mistyped.add(field.slice(FIELD.length + 1));
    const fix = 'Quote quantities, and do not quote counts.';
    faults.push(suspect(field, `is not ${expected}, ${IGNORED}`, fix));
  };
  const kubelet = conform(kubeletConfig, LAYOUT, FIELD, { onWrongType }) ?? {};

  for (const key of REFUSED_BY_MCO) {
    if (isRecord(kubeletConfig) && kubeletConfig[key]) {
      faults.push(suspect(`${FIELD}.${key}`, `may not be set, ${IGNORED}`, 'Remove it.'));
    }
  }
  if (typeof logLevel === 'number' && (logLevel < 0 || logLevel > 10)) {
    faults.push(
      suspect('spec.logLevel', `is out of range, ${IGNORED}`, 'Use 0 to 10.', String(logLevel)),
    );
  }
  return capped([
    ...faults,
    ...scalarFaults(kubelet),
    ...imageGcFaults(kubelet, mistyped),
    ...reservedFaults(kubelet),
    ...evictionFaults(kubelet, mistyped),
  ]);
}

function fatal(
  key: string,
  value: string | number,
  problem: string,
  fix: string,
  hint?: string,
): Fault {
  return invalid(`${FIELD}.${key}`, `${problem}, so the kubelet would not start`, fix, {
    value: String(value),
    hint,
  });
}

function scalarFaults(kubelet: Kubelet): Fault[] {
  const faults: Fault[] = [];
  for (const key of NEVER_NEGATIVE) {
    const value = kubelet[key] ?? 0;
    if (value < 0) faults.push(fatal(key, value, 'is negative', 'Use 0 or more.'));
  }
  for (const key of ['topologyManagerPolicy', 'topologyManagerScope'] as const) {
    const value = kubelet[key];
    if (value && !CHOICES[key].includes(value)) {
      faults.push(fatal(key, value, 'is unknown', `Use one of ${CHOICES[key].join(', ')}.`));
    }
  }
  return faults;
}

/** @param mistyped Keys that read as absent although they are set, and so are compared with nothing. */
function imageGcFaults(kubelet: Kubelet, mistyped: ReadonlySet<string>): Fault[] {
  const [highKey, lowKey] = ['imageGCHighThresholdPercent', 'imageGCLowThresholdPercent'] as const;
  const { [highKey]: high = DEFAULT_IMAGE_GC.high, [lowKey]: low = DEFAULT_IMAGE_GC.low } = kubelet;
  const outOfRange = (
    [
      [highKey, high],
      [lowKey, low],
    ] as const
  ).filter(([, value]) => value < 0 || value > 100);
  if (outOfRange.length > 0) {
    return outOfRange.map(([key, value]) => fatal(key, value, 'is no percentage', 'Use 0 to 100.'));
  }
  if (low < high || mistyped.has(highKey) || mistyped.has(lowKey)) return [];
  const fix = `Set both; the defaults are ${DEFAULT_IMAGE_GC.low} and ${DEFAULT_IMAGE_GC.high}.`;
  return lowKey in kubelet
    ? [fatal(lowKey, low, `is not below ${highKey}`, fix)]
    : [fatal(highKey, high, `is not above ${lowKey}`, fix)];
}

function reservedFaults(kubelet: Kubelet): Fault[] {
  return (['systemReserved', 'kubeReserved'] as const).flatMap((key) =>
    Object.entries(kubelet[key] ?? {}).flatMap(([resource, value]) => {
      if (!RESERVABLE.includes(resource)) {
        return [fatal(key, resource, 'has an unknown resource', `Use ${RESERVABLE.join(', ')}.`)];
      }
      // MCO fills in an empty one.
      if (!value && key === 'systemReserved') return [];
      if ((quantitySign(value || '') ?? -1) >= 0) return [];
      return [
        fatal(
          `${key}.${resource}`,
          value,
          'is not a quantity of 0 or more',
          'Write it like 500m or 1Gi.',
          meantUnit(value),
        ),
      ];
    }),
  );
}

function evictionFaults(kubelet: Kubelet, mistyped: ReadonlySet<string>): Fault[] {
  const lacksPeriod = (signal: string): boolean =>
    !mistyped.has('evictionSoftGracePeriod') && !kubelet.evictionSoftGracePeriod?.[signal];
  const faults: Fault[] = [];
  for (const key of ['evictionHard', 'evictionSoft', 'evictionSoftGracePeriod'] as const) {
    for (const [signal, given] of Object.entries(kubelet[key] ?? {})) {
      const value = given || '';
      const at = `${key}.${signal}`;
      if (!SIGNAL.test(signal)) {
        const problem =
          'has a signal that poolguard does not know; if the kubelet does not either, it will not start';
        faults.push(
          suspect(
            `${FIELD}.${key}`,
            problem,
            'Check its spelling, as in memory.available.',
            signal,
          ),
        );
      } else if (key === 'evictionSoftGracePeriod') {
        if ((durationSign(value) ?? -1) < 0) {
          faults.push(
            fatal(at, value, 'is not a duration of 0 or more', 'Write it like 90s or 1m30s.'),
          );
        }
      } else if (!isThreshold(value)) {
        faults.push(
          fatal(
            at,
            value,
            'is neither a percentage nor a positive quantity',
            'Write it like 10% or 500Mi.',
            meantUnit(value),
          ),
        );
      } else if (key === 'evictionSoft' && lacksPeriod(signal) && !['0%', '100%'].includes(value)) {
        faults.push(
          fatal(
            at,
            '',
            'has no grace period',
            'Add the same signal under evictionSoftGracePeriod.',
          ),
        );
      }
    }
  }
  return faults;
}

function isThreshold(value: string): boolean {
  if (!value.endsWith('%')) return quantitySign(value) === 1;
  const percent = /^[-+.\de]+%+$/i.test(value) ? Number(value.replaceAll('%', '')) : NaN;
  return percent >= 0 && percent <= 100;
}

function meantUnit(value: string): string | undefined {
  const [, amount, unit] = /^(\d+(?:\.\d+)?) ?([kmgt])(?:i?b|i)$/i.exec(value) ?? [];
  return amount && unit && `Write ${quote(`${amount}${unit.toUpperCase()}i`)}.`;
}
