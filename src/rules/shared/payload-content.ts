import { immutableMirrorOf } from '../../hypershift/mirrors.ts';
import type { NodePool } from '../../hypershift/node-pools.ts';
import { MACHINE_CONFIG } from '../../hypershift/payload-kinds.ts';
import { isKind, type PayloadDocument } from '../../hypershift/payload.ts';
import {
  documentsOf,
  locate,
  type PoolConfig,
  type PoolFault,
} from '../../hypershift/pool-config.ts';
import { sourceOf, type Source } from '../../hypershift/source.ts';
import { unlessCannotTell } from '../../kube/cannot-tell.ts';
import { Kinds } from '../../kube/kinds.ts';
import { memoize } from '../../kube/memoize.ts';
import type { View } from '../../view/view.ts';
import { capped, newFaults, type Fault } from '../../mco/fault.ts';
import { GzipTester } from '../../mco/ignition/gzip.ts';
import { specOf, type Manifest } from '../../mco/machine-config-spec.ts';
import { shellQuote } from '../../text/escape.ts';
import { gap, type Change, type Finding } from '../rule.ts';
import { ALREADY_THERE, CURED_BY_MERGE, findingsFor } from './fault-findings.ts';
import { poolChanges } from './nodepool-changes.ts';

/** Judges the faults that `find` gives for each pool that a write reaches, by what it makes worse. */
export async function reviewPools(
  change: Change,
  view: View,
  find: (config: PoolConfig) => PoolFault[] | Promise<PoolFault[]>,
): Promise<Finding[]> {
  const written = change.kind === Kinds.ConfigMap ? change.object.metadata.name : undefined;
  const perPool = (await poolChanges(change, view)).map(async ({ before, after }) => {
    const { pool } = after;
    // Whoever writes one ConfigMap is not told what the pool's others hold.
    const inSight = ({ source }: PoolFault): boolean => !written || !source || source === written;
    const faults = (await find(after)).filter(inSight);
    const brought = newFaults(
      before && faults.length > 0 ? (await find(before)).filter(inSight) : [],
      faults,
    );
    const isRevert =
      written !== undefined &&
      faults.length > 0 &&
      (await restoresMirror(view, pool, sourceOf(change.object)));
    const findings = faults.flatMap((fault) => {
      const { source, place, field } = fault;
      const holder = source
        ? `ConfigMap ${shellQuote(source)}`
        : `NodePool ${shellQuote(pool.name)}`;
      return findingsFor(fault, {
        versions: pool.versions,
        excuse: brought.has(fault) && !isRevert ? excuseInPool(fault, after) : ALREADY_THERE,
        prefix: [holder, place].filter(Boolean).join(' ') + (field ? ':' : ''),
        discreet: !written && !change.mayQuote?.(source ?? ''),
      }).map((finding) => ({
        ...finding,
        configMap: source,
        overrides: written ? undefined : sourceNamed(after, source)?.annotations,
        field: source ? 'data' : field,
      }));
    });
    return [...findings, ...after.gaps.map(({ message }) => gap(message))];
  });
  // Pools that share a ConfigMap share its faults.
  const findings = (await Promise.all(perPool)).flat();
  return [...new Map(findings.map((finding) => [finding.message, finding])).values()];
}

function sourceNamed(
  { config, tuningConfig }: PoolConfig,
  name: string | undefined,
): Source | undefined {
  return [...config, ...tuningConfig].find((source) => source.name === name);
}

/** Going back to what an immutable mirror holds is what frees a wedged pool, faults and all. */
async function restoresMirror(view: View, pool: NodePool, source: Source): Promise<boolean> {
  return (
    (await unlessCannotTell(immutableMirrorOf(view, pool, source.name)))?.digest === source.digest
  );
}

function excuseInPool(
  { inPlaceOnly, curedBy, value }: Fault,
  config: PoolConfig,
): string | undefined {
  // MCO's own configs are merged in too, and cannot be seen from here.
  if (curedBy === 'any' || (curedBy && timesWritten(config, value) > 1)) return CURED_BY_MERGE;
  return inPlaceOnly && config.pool.strategy !== 'InPlace'
    ? 'A pool that replaces its nodes may cope.'
    : undefined;
}

const pathsIn = memoize(
  ({ content }: PayloadDocument) =>
    new Set(specOf(content).ignition.config.storage?.files?.map((file) => file?.path)),
);

function timesWritten(config: PoolConfig, path: string | undefined): number {
  return documentsOf(config, MACHINE_CONFIG).filter((document) => pathsIn(document).has(path))
    .length;
}

/** Applies a content check to each document of one kind in a pool's `spec.config`. */
export function inDocuments(
  kind: string,
  check: (manifest: Manifest, gzip: GzipTester) => readonly Fault[],
): (config: PoolConfig) => PoolFault[] {
  const faultsIn = memoize((source: Source) => {
    const gzip = new GzipTester();
    const documents = source.config.documents.filter((document) => isKind(document, kind));
    return capped(
      documents.flatMap(({ content, line }) =>
        locate(check(content, gzip), source, 'config', line),
      ),
    );
  });
  return ({ config }) => [...new Set(config)].flatMap((source) => faultsIn(source));
}
