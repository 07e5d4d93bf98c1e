import { blocks, immutableMirrorOf, type Mirror } from '../hypershift/mirrors.ts';
import { nodePools, usedAs, type NodePool } from '../hypershift/node-pools.ts';
import { sourceOf, type Source } from '../hypershift/source.ts';
import { Kinds } from '../kube/kinds.ts';
import { keyOf, type Named } from '../kube/object.ts';
import type { View } from '../view/view.ts';
import { shellQuote } from '../text/escape.ts';
import { listing } from '../text/phrases.ts';
import {
  asGap,
  warning,
  violation,
  type Change,
  type Damage,
  type Finding,
  type Rule,
} from './rule.ts';

/** A pool, and an immutable mirror that the operator made for it. */
interface Frozen {
  readonly pool: NodePool;
  readonly mirror: Mirror;
}

export const immutableMirror: Rule = {
  id: 'immutable-mirror',
  action: 'deny',
  docs: {
    summary: 'Changing a NodePool ConfigMap whose mirror is immutable',
    prevents:
      'HyperShift copies each ConfigMap that holds a KubeletConfig or a ContainerRuntimeConfig ' +
      'into the control plane namespace. Operators before v0.1.77 make that mirror immutable, ' +
      'then fail to update it, and the pool stops scaling and upgrading. Reverts, metadata edits ' +
      'and edits that drop every mirrored kind pass; a pool that is already stuck only warns.',
    example: 'oc edit configmap custom-kubelet -n clusters   # any change under data',
    wayOut:
      'Create the new content under a new ConfigMap name, and swap the name in `spec.config` in ' +
      'one NodePool update. That also frees a pool that is stuck.',
  },
  matches: [
    { kind: Kinds.ConfigMap, operations: ['CREATE', 'UPDATE'] },
    { kind: Kinds.NodePool, operations: ['CREATE', 'UPDATE'] },
  ],
  review: (change, view) =>
    change.kind === Kinds.ConfigMap ? reviewSource(change, view) : reviewPool(change, view),
  auditReadsBodies: true,
  audit,
};

async function reviewSource({ object, oldObject }: Change, view: View): Promise<Finding[]> {
  const source = sourceOf(object);
  const before = oldObject && sourceOf(oldObject);
  if (source.data.config === undefined || before?.digest === source.digest) return [];

  const pools = (await view.cached(nodePools)).find(usedAs('config', object.metadata));
  const hit = (await frozenMirrors(view, pools, source)).filter(({ mirror }) =>
    blocks(mirror, source),
  );
  const stuck = hit.filter(({ mirror }) => before && blocks(mirror, before));
  const healthy = hit.filter((entry) => !stuck.includes(entry));

  const name = `ConfigMap ${shellQuote(source.name)}`;
  return [
    ...report(violation, `${name} would differ from its immutable mirror, and wedge:`, healthy),
    ...report(warning, `${name} still differs from its immutable mirror, which has wedged:`, stuck),
  ];
}

async function reviewPool({ object, oldObject }: Change, view: View): Promise<Finding[]> {
  const pool = nodePools.reduce(object);
  if (pool.terminating) return [];
  const before = oldObject ? nodePools.reduce(oldObject).config : [];
  const gained = [...new Set(pool.config)].filter((name) => !before.includes(name));

  const findings: Finding[] = [];
  for (const name of gained) {
    const configMap = await view.fetch(Kinds.ConfigMap, { namespace: pool.namespace, name });
    if (!configMap) continue;
    const source = sourceOf(configMap);
    const hit = (await frozenMirrors(view, [pool], source)).filter(({ mirror }) =>
      blocks(mirror, source),
    );
    findings.push(
      ...report(
        violation,
        `ConfigMap ${shellQuote(name)} differs from an immutable mirror, and would wedge:`,
        hit,
      ),
    );
  }
  return findings;
}

async function audit(view: View): Promise<Damage[]> {
  const table = await view.cached(nodePools);
  const references = table
    .all()
    .flatMap(({ namespace, config }) => config.map((name) => ({ namespace, name })));
  const damage: Damage[] = [];
  for (const ref of new Map(references.map((each) => [keyOf(each), each])).values()) {
    const findings = await auditSource(view, ref, table.find(usedAs('config', ref))).catch(asGap);
    damage.push(
      ...findings.map((finding) => ({ ...finding, object: { kind: 'ConfigMap', ...ref } })),
    );
  }
  return damage;
}

async function auditSource(view: View, ref: Named, pools: readonly NodePool[]): Promise<Finding[]> {
  const configMap = await view.fetch(Kinds.ConfigMap, ref);
  if (!configMap) return [];
  const source = sourceOf(configMap);
  const frozen = await frozenMirrors(view, pools, source);
  const stuck = frozen.filter(({ mirror }) => blocks(mirror, source));
  const name = `ConfigMap ${shellQuote(ref.name)}`;
  return [
    ...report(violation, `${name} differs from its immutable mirror, which has wedged:`, stuck),
    ...report(
      warning,
      `The next edit of ${name} would hit an immutable mirror, and wedge:`,
      frozen.filter((entry) => !stuck.includes(entry)),
    ),
  ];
}

async function frozenMirrors(
  view: View,
  pools: readonly NodePool[],
  source: Source,
): Promise<Frozen[]> {
  if (pools.length === 0 || !source.isMirrored) return [];
  const perPool = pools.map(async (pool) => {
    const mirror = await immutableMirrorOf(view, pool, source.name);
    return mirror ? [{ pool, mirror }] : [];
  });
  return (await Promise.all(perPool)).flat();
}

function report(level: typeof violation, heading: string, hit: readonly Frozen[]): Finding[] {
  const [first] = hit;
  if (!first) return [];
  const lines = hit.map(
    ({ pool, mirror }) => `NodePool ${shellQuote(pool.name)}: mirror ${shellQuote(keyOf(mirror))}`,
  );
  const remedy =
    'Create the new content under a new ConfigMap name, then swap that name into spec.config ' +
    `in one update: oc edit nodepool ${shellQuote(first.pool.name)} -n ${shellQuote(first.pool.namespace)}`;
  return [level(listing(heading, lines, 20), remedy)];
}
