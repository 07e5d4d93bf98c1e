import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import { Kinds } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/object.ts';
import { list, read, section } from '../kube/shape.ts';
import type { ClusterView } from '../kube/view.ts';
import { inMergeOrder, isInputOf, otherInputs } from '../mco/inputs.ts';
import {
  effectOn,
  fieldOf,
  mergedSettings,
  SECTIONS,
  type Section,
  type Settings,
} from '../mco/install-time.ts';
import { machineConfigs } from '../mco/machine-configs.ts';
import { NODE_REFERENCES, nodes } from '../mco/nodes.ts';
import { pools, type Pool } from '../mco/pools.ts';
import { referenceKey } from '../mco/reference-keys.ts';
import { word } from '../text/escape.ts';
import { caution, gap, violation, type Finding, type Rule } from './rule.ts';

/** The names under which a MachineConfiguration can waive a section. */
const WAIVERS: Partial<Record<Section, string>> = {
  'storage.disks': 'Disks',
  'storage.filesystems': 'FileSystems',
  'storage.raid': 'Raid',
};
const waivers = v.object({
  spec: section({ irreconcilableValidationOverrides: section({ storage: list(v.string()) }) }),
});

const KEEP = 'Keep this MachineConfig in the pool for as long as the pool has nodes.';
const NEW_POOL = 'Put it in a new pool, and provision new machines into that.';
const TMPFILES = 'Have a file in /etc/tmpfiles.d create it instead.';
const ALTERNATIVES: Partial<Record<Section, string>> = {
  kernelArguments: 'Use spec.kernelArguments instead.',
  'passwd.users': 'A running pool can have only the user core, with SSH keys or a password hash.',
  'storage.directories': TMPFILES,
  'storage.links': TMPFILES,
};

export const machineConfigIrreconcilable: Rule = {
  id: 'machineconfig-irreconcilable',
  action: 'deny',
  docs: {
    summary: "Changing, in a running pool, what can only be set at a node's install",
    prevents:
      'MCO cannot change disks, filesystems, RAID, directories, links, users, groups or FIPS on ' +
      'a running node, and degrades the pool instead. Deleting or relabelling an install-time ' +
      'MachineConfig is such a change too. Re-applying one unchanged passes, and so does restoring one.',
    example: 'oc delete mc 98-var-partition   # it partitioned the disks at install',
    wayOut:
      'Put it in a new pool and provision new machines into that. For a directory or a link, use a ' +
      'file in `/etc/tmpfiles.d`; for kernel arguments, `spec.kernelArguments`.',
  },
  matches: [{ kind: Kinds.MachineConfig, operations: ['CREATE', 'UPDATE', 'DELETE'] }],

  async review({ operation, object, oldObject }, view) {
    const [from, to] = operation === 'DELETE' ? [object, undefined] : [oldObject, object];
    const states = [from, to].filter((state) => state !== undefined);
    // Most configs need nothing read: a rendered one has no label, and few hold such a section.
    if (states.every(({ metadata }) => Object.keys(metadata.labels).length === 0)) return [];
    const held = SECTIONS.filter((name) =>
      states.some((state) => mergedSettings([state], name).size > 0),
    );
    if (held.length === 0) return [];

    const running = (await view.cached(pools))
      .all()
      .filter((pool) => pool.statusConfig && !pool.terminating);
    const perPool = running.map((pool) => {
      const part = (state?: KubeObject): KubeObject[] =>
        state && isInputOf(pool, state) ? [state] : [];
      const changed = held.filter(
        (name) =>
          !isDeepStrictEqual(mergedSettings(part(from), name), mergedSettings(part(to), name)),
      );
      return reviewPool(
        view,
        { pool, name: object.metadata.name, from: part(from), to: part(to) },
        changed,
      );
    });
    return (await Promise.all(perPool)).flat();
  },
};

/** What one MachineConfig gives a pool, before and after the write. */
interface Contribution {
  readonly pool: Pool;
  readonly name: string;
  readonly from: readonly KubeObject[];
  readonly to: readonly KubeObject[];
}

async function reviewPool(
  view: ClusterView,
  { pool, name, from, to }: Contribution,
  sections: Section[],
): Promise<Finding[]> {
  if (sections.length === 0) return [];
  const [current, others] = await Promise.all([
    view.fetch(Kinds.MachineConfig, { name: pool.statusConfig }),
    otherInputs(view, pool, name),
  ]);
  if (!current?.spec) return [gap(`the contents of ${word(pool.statusConfig)} are missing`)];
  const [before, after] = [inMergeOrder([...others, ...from]), inMergeOrder([...others, ...to])];

  const findings: Finding[] = [];
  for (const section of sections) {
    const settings = (inputs: KubeObject[]): Settings => mergedSettings(inputs, section);
    const effect = effectOn(section, settings([current]), settings(before), settings(after));
    if (effect === 'none' || (await isWaived(section, view))) continue;
    const populated = await hasNodes(pool, view);
    const finding = (effect === 'worse' && populated ? violation : caution)(
      `This changes ${fieldOf(section)} in pool ${word(pool.name)}, which MCO cannot do on a running node.` +
        (populated ? '' : ' The pool has no nodes, but none that exists could move into it.'),
      to.length === 0 ? KEEP : (ALTERNATIVES[section] ?? NEW_POOL),
    );
    findings.push({ ...finding, field: fieldOf(section) });
  }
  return findings;
}

async function isWaived(name: Section, view: ClusterView): Promise<boolean> {
  const waiver = WAIVERS[name];
  if (!waiver) return false;
  const configuration = await view.fetch(Kinds.MachineConfiguration, { name: 'cluster' });
  const { spec } = read(waivers, configuration ?? {}, 'the MachineConfiguration');
  return spec.irreconcilableValidationOverrides.storage.includes(waiver);
}

async function hasNodes(pool: Pool, view: ClusterView): Promise<boolean> {
  const [all, configs] = await Promise.all([view.cached(nodes), view.cached(machineConfigs)]);
  return [
    pool.statusConfig,
    pool.specConfig,
    ...configs.find(pool.uid).map(({ name }) => name),
  ].some((config) =>
    NODE_REFERENCES.some((field) => all.find(referenceKey(field, config)).length > 0),
  );
}
