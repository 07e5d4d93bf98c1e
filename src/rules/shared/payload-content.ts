import { isKind } from '../../hypershift/payload.ts';
import { locate, type PoolConfig, type PoolFault } from '../../hypershift/pool-config.ts';
import { Kinds } from '../../kube/kinds.ts';
import type { ClusterView } from '../../kube/view.ts';
import { newFaults, type Fault } from '../../mco/fault.ts';
import { GzipTester } from '../../mco/ignition/gzip.ts';
import type { Manifest } from '../../mco/machine-config-spec.ts';
import { word } from '../../text/escape.ts';
import { gap, type Change, type Finding } from '../rule.ts';
import { ALREADY_THERE, findingsFor } from './fault-findings.ts';
import { poolChanges } from './nodepool-changes.ts';

/** Judges the faults that `find` gives for each pool that a write reaches, by what it makes worse. */
export async function reviewPools(
  change: Change,
  view: ClusterView,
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
    const findings = faults.flatMap((fault) => {
      const { source, place, field } = fault;
      const holder = source ? `ConfigMap ${word(source)}` : `NodePool ${word(pool.name)}`;
      return findingsFor(fault, {
        versions: pool.versions,
        excuse: brought.has(fault) ? excuseInPool(fault, after) : ALREADY_THERE,
        prefix: [holder, place].filter(Boolean).join(' ') + (field ? ':' : ''),
        discreet: !written && !change.mayQuote?.(source ?? ''),
      }).map((finding) => ({ ...finding, configMap: source, field: source ? 'data' : field }));
    });
    return [...findings, ...after.gaps.map(({ message }) => gap(message))];
  });
  // Pools that share a ConfigMap share its faults.
  const findings = (await Promise.all(perPool)).flat();
  return [...new Map(findings.map((finding) => [finding.message, finding])).values()];
}

function excuseInPool({ inPlaceOnly, curedBy }: Fault, { pool }: PoolConfig): string | undefined {
  if (curedBy === 'any') return 'Another MachineConfig may supply it.';
  return inPlaceOnly && pool.strategy !== 'InPlace'
    ? 'A pool that replaces its nodes may cope.'
    : undefined;
}

/** Applies a content check to each document of one kind in a pool's `spec.config`. */
export function inDocuments(
  kind: string,
  check: (manifest: Manifest, gzip: GzipTester) => readonly Fault[],
): (config: PoolConfig) => PoolFault[] {
  return ({ config }) =>
    [...new Set(config)].flatMap((source) => {
      const gzip = new GzipTester();
      return source.config.documents
        .filter((document) => isKind(document, kind))
        .flatMap(({ content, line }) => locate(check(content, gzip), source, 'config', line));
    });
}
