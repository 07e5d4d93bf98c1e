import { unlessCannotTell } from '../../kube/cannot-tell.ts';
import { Kinds } from '../../kube/kinds.ts';
import type { KubeObject } from '../../kube/object.ts';
import type { View } from '../../view/view.ts';
import { newFaults, type Fault } from '../../mco/fault.ts';
import { inMergeOrder, otherInputs, poolsSelecting } from '../../mco/inputs.ts';
import { specOf } from '../../mco/machine-config-spec.ts';
import { isRenderedConfig, ROLE_LABEL } from '../../mco/names.ts';
import type { Pool } from '../../mco/pools.ts';
import { clusterVersions } from '../../mco/releases.ts';
import type { Change, Finding } from '../rule.ts';
import { ALREADY_THERE, CURED_BY_MERGE, findingsFor } from './fault-findings.ts';

export const MACHINE_CONFIG_WRITES = {
  kind: Kinds.MachineConfig,
  operations: ['CREATE', 'UPDATE'],
} as const;

/** A MachineConfig and where it takes effect. */
export interface Placed {
  readonly object: KubeObject;
  /** Undefined if pools cannot be read. */
  readonly pools: readonly Pool[] | undefined;
  /** A pool selects it, or one that is created later will. */
  readonly active: boolean;
}

/** Judges the faults that `find` gives, by what the change makes worse. */
export async function reviewMachineConfig(
  { object, oldObject }: Change,
  view: View,
  find: (placed: Placed) => readonly Fault[] | Promise<readonly Fault[]>,
): Promise<Finding[]> {
  // A rendered config is MCO's output, and re-creating one is a repair.
  if (isRenderedConfig(object.metadata)) return [];
  const now = await place(object, view);
  const faults = await find(now);
  if (faults.length === 0) return [];

  const old = oldObject && (await place(oldObject, view));
  const brought = newFaults(old && !reachesFurther(now, old) ? await find(old) : [], faults);
  const versions =
    (await unlessCannotTell(view.cached(clusterVersions)))?.get({ name: 'version' })?.versions ??
    [];

  const findings: Finding[] = [];
  for (const fault of faults) {
    const excuse = brought.has(fault) ? await excuseFor(fault, now, view) : ALREADY_THERE;
    findings.push(...findingsFor(fault, { versions, excuse, suspectCounts: true }));
  }
  return findings;
}

async function place(object: KubeObject, view: View): Promise<Placed> {
  const pools = await unlessCannotTell(poolsSelecting(view, object));
  return { object, pools, active: ROLE_LABEL in object.metadata.labels || Boolean(pools?.length) };
}

/** A relabel can carry a stored fault into a pool that did not have it. */
function reachesFurther(now: Placed, old: Placed): boolean {
  const had = old.pools?.map(({ name }) => name) ?? [];
  return (
    (now.active && !old.active) || (now.pools?.some(({ name }) => !had.includes(name)) ?? false)
  );
}

async function excuseFor(fault: Fault, placed: Placed, view: View): Promise<string | undefined> {
  if (fault.type === 'suspect') return undefined;
  if (!placed.active) return 'It does no harm while no pool selects this MachineConfig.';
  if (!fault.curedBy) return undefined;
  const cured = await unlessCannotTell(isCuredByMerge(fault, placed, view));
  // An entry with no source is a known way to adjust one of MCO's own files.
  return (cured ?? fault.curedBy === 'any') ? CURED_BY_MERGE : undefined;
}

/** Undefined when there is no pool in which to look. */
async function isCuredByMerge(
  fault: Fault,
  { object, pools = [] }: Placed,
  view: View,
): Promise<boolean | undefined> {
  if (pools.length === 0) return undefined;
  for (const pool of pools) {
    const inputs = inMergeOrder([object, ...(await otherInputs(view, pool, object.metadata.name))]);
    const others = fault.curedBy === 'later' ? inputs.slice(inputs.indexOf(object) + 1) : inputs;
    const files = others.flatMap((input) => specOf(input).ignition.config.storage?.files ?? []);
    if (!files.some((file) => file?.path === fault.value && file?.contents?.source)) return false;
  }
  return true;
}
