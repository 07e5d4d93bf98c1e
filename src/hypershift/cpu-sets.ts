import { conform } from '../kube/conform.ts';
import { invalid, notingIn, type Fault } from '../mco/fault.ts';
import type { Manifest } from '../mco/machine-config-spec.ts';

type Range = readonly [first: number, last: number];

const LAYOUT = { spec: { cpu: { reserved: 'string', isolated: 'string' } } } as const;

/** A PerformanceProfile needs reserved and isolated CPUs, and none may be both. */
export function cpuSetFaults(profile: Manifest): Fault[] {
  const faults: Fault[] = [];
  const cpu = conform(profile, LAYOUT, '', notingIn(faults))?.spec?.cpu;
  if (faults.length > 0) return faults;

  const [reserved = [], isolated = []] = (['reserved', 'isolated'] as const).map((key) => {
    const ranges = parseCpuSet(cpu?.[key] ?? '');
    if (!ranges) {
      faults.push(
        invalid(`spec.cpu.${key}`, 'is missing, or is no CPU list', 'Write it like "0-1,8".'),
      );
    }
    return ranges;
  });
  if (overlap(reserved, isolated)) {
    faults.push(
      invalid(
        'spec.cpu.isolated',
        'overlaps spec.cpu.reserved',
        'Give each CPU to one of the two.',
      ),
    );
  }
  return faults;
}

function parseCpuSet(text: string): Range[] | undefined {
  const ranges = text.split(',').map((part): Range => {
    const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(part.trim()) ?? [];
    return [Number(first), Number(last)];
  });
  return ranges.every(([first, last]) => first <= last) ? ranges : undefined;
}

/** By one sweep, since a range may be vast and a list long. */
function overlap(a: readonly Range[], b: readonly Range[]): boolean {
  const reach = [-1, -1];
  return [a, b]
    .flatMap((ranges, side) => ranges.map(([first, last]) => ({ first, last, side })))
    .sort((x, y) => x.first - y.first)
    .some(({ first, last, side }) => {
      reach[side] = Math.max(reach[side] ?? -1, last);
      return first <= (reach[1 - side] ?? -1);
    });
}
