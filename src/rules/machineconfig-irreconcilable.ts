import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import { Kinds } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/object.ts';
import { list, read, section } from '../kube/shape.ts';
import type { ClusterView } from '../kube/view.ts';
import { inMergeOrder, isInputOf, otherInputs } from '../mco/inputs.ts';
import {
  fieldOf,
  irreconcilable,
  mergedSettings,
  SECTIONS,
  type Section,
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
  if (!current?.spec)
    return [
      gap(
        `the contents of ${word(pool.statusConfig)}, which pool ${word(pool.name)} runs, are missing`,
      ),
    ];

  const findings: Finding[] = [];
  for (const section of sections) {
    const runs = mergedSettings([current], section);
    const [before, after] = [from, to].map((own) =>
      mergedSettings(inMergeOrder([...others, ...own]), section),
    ) as [typeof runs, typeof runs];
    const blocked = new Set(irreconcilable(section, runs, before));
    // Taking back one of several bad changes is a step of the repair, though the pool stays stuck.
    const moved = irreconcilable(section, runs, after).filter(
      (key) => blocked.size === 0 || before.get(key) !== after.get(key),
    );
    if (moved.length === 0 || (await isWaived(section, view))) continue;

    const worse =
      moved.some((key) => !blocked.has(key)) && (section !== 'passwd.users' || blocked.size === 0);
    const populated = await hasNodes(pool, view);
    const finding = (worse && populated ? violation : caution)(
      `This changes ${fieldOf(section)} in pool ${word(pool.name)}, which MCO cannot do on a running node.` +
        (populated ? '' : ' The pool has no nodes, but none that exists could move into it.'),
      remedyFor(section, to.length === 0),
    );
    findings.push({ ...finding, field: fieldOf(section) });
  }
  return findings;
}

function remedyFor(section: Section, removed: boolean): string {
  if (removed) return 'Keep this MachineConfig in the pool for as long as the pool has nodes.';
  if (section === 'kernelArguments') return 'Use spec.kernelArguments instead.';
  if (section === 'passwd.users')
    return 'A running pool can have only the user core, with SSH keys or a password hash.';
  if (section === 'storage.directories' || section === 'storage.links')
    return 'Have a file in /etc/tmpfiles.d create it instead.';
  return 'Put it in a new pool, and provision new machines into that.';
}

async function isWaived(name: Section, view: ClusterView): Promise<boolean> {
  const waiver = WAIVERS[name];
  if (!waiver) return false;
  const configuration = await view.fetch(Kinds.MachineConfiguration, { name: 'cluster' });
  return read(
    waivers,
    configuration ?? {},
    'the MachineConfiguration',
  ).spec.irreconcilableValidationOverrides.storage.includes(waiver);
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
