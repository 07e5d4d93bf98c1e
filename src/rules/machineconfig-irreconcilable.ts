import { isDeepStrictEqual } from 'node:util';
import { machineConfigs } from '../kinds/machine-configs.ts';
import { machineConfigurations } from '../kinds/machine-configurations.ts';
import { nodes } from '../kinds/nodes.ts';
import { pools, type Pool } from '../kinds/pools.ts';
import { CannotTell } from '../kube/cannot-tell.ts';
import type { KubeObject } from '../kube/object.ts';
import { isTrue } from '../kube/shape.ts';
import { inMergeOrder, isInputOf, otherInputs } from '../mco/inputs.ts';
import {
  effectOn,
  fieldOf,
  irreconcilable,
  mergedSettings,
  SECTIONS,
  UNKNOWN_SETTING,
  type Section,
  type Settings,
} from '../mco/install-time.ts';
import { WAIVERS } from '../mco/reconcile.ts';
import { NODE_REFERENCES, referenceKey } from '../mco/references.ts';
import { shellQuote } from '../text/escape.ts';
import { named } from '../text/phrases.ts';
import { getRecord, type View } from '../view/view.ts';
import { asCannotTell, cannotTell, error, warning, type Finding } from './finding.ts';
import type { Rule } from './rule.ts';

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
      'MachineConfig is such a change too. Re-applying one unchanged passes, and so does restoring one. ' +
      '`audit` looks for such a change in each pool that is RenderDegraded.',
    example: 'oc delete mc 98-var-partition   # it partitioned the disks at install',
    wayOut:
      'Put it in a new pool and provision new machines into that. For a directory or a link, use a ' +
      'file in `/etc/tmpfiles.d`; for kernel arguments, `spec.kernelArguments`.',
  },
  on: [{ kind: machineConfigs, operations: ['CREATE', 'UPDATE', 'DELETE'] }],

  reads: [pools, nodes, machineConfigs, machineConfigurations],

  async review({ change: { operation, object, oldObject }, before: view }) {
    const [from, to] = operation === 'DELETE' ? [object, undefined] : [oldObject, object];
    const states = [from, to].filter((state) => state !== undefined);
    // Most configs need nothing read: a rendered one has no label, and few hold such a section.
    if (states.every(({ metadata }) => Object.keys(metadata.labels).length === 0)) return [];
    const held = SECTIONS.filter((name) =>
      states.some((state) => mergedSettings([state], name).size > 0),
    );
    if (held.length === 0) return [];

    const running = (await view.list(pools))
      .list()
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
      ).catch(asCannotTell);
    });
    return (await Promise.all(perPool)).flat();
  },

  auditReadsBodies: true,
  async audit(view) {
    const damage: Finding[] = [];
    for (const pool of (await view.list(pools)).list()) {
      if (!isTrue(pool.conditions, 'RenderDegraded') || !pool.statusConfig) continue;
      const object = { kind: 'MachineConfigPool', name: pool.name };
      const findings = await auditPool(view, pool).catch(asCannotTell);
      damage.push(...findings.map((finding) => ({ ...finding, object })));
    }
    return damage;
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
  view: View,
  { pool, name, from, to }: Contribution,
  sections: Section[],
): Promise<Finding[]> {
  if (sections.length === 0) return [];
  const [current, others] = await Promise.all([
    runningConfig(view, pool),
    otherInputs(view, pool, name),
  ]);
  const [before, after] = [inMergeOrder([...others, ...from]), inMergeOrder([...others, ...to])];

  const findings: Finding[] = [];
  for (const section of sections) {
    const settings = (inputs: KubeObject[]): Settings => mergedSettings(inputs, section);
    if (settings([current, ...before]).has(UNKNOWN_SETTING)) {
      findings.push(cannotTell(`the dump does not show ${fieldOf(section)}`));
      continue;
    }
    const effect = effectOn(section, settings([current]), settings(before), settings(after));
    if (effect === 'none' || (await isWaived(section, view))) continue;
    const populated = await hasNodes(pool, view);
    const finding = (effect === 'worse' && populated ? error : warning)(
      `This changes ${fieldOf(section)} in pool ${shellQuote(pool.name)}, which MCO cannot do on a running node.` +
        (populated ? '' : ' The pool has no nodes, but none that exists could move into it.'),
      to.length === 0 ? KEEP : (ALTERNATIVES[section] ?? NEW_POOL),
    );
    findings.push({ ...finding, field: fieldOf(section) });
  }
  return findings;
}

/** Finds the change that a pool is already stuck on, if it is one of these. */
async function auditPool(view: View, pool: Pool): Promise<Finding[]> {
  const [current, inputs] = await Promise.all([runningConfig(view, pool), otherInputs(view, pool)]);
  const findings: Finding[] = [];
  for (const section of SECTIONS) {
    const settings = (configs: KubeObject[]): Settings => mergedSettings(configs, section);
    const [running, wanted] = [settings([current]), settings(inMergeOrder(inputs))];
    const stuckOn = irreconcilable(section, running, wanted);
    if (stuckOn.length === 0 || stuckOn.includes(UNKNOWN_SETTING)) continue;
    if (await isWaived(section, view)) continue;
    const culprits = inputs
      .filter((input) => stuckOn.some((key) => settings([input]).has(key)))
      .map(({ metadata }) => metadata);
    const problem = `${fieldOf(section)}, which can be set only at install`;
    // A setting that no input has may also be in a MachineConfig that a dump left out.
    findings.push(
      culprits[0]
        ? error(
            `${named('MachineConfig', culprits)} would change ${problem}.`,
            `Revert the change or, if the config is new, delete it: oc delete mc ${shellQuote(culprits[0].name)}`,
          )
        : warning(
            `The pool's MachineConfigs no longer supply all of ${problem}.`,
            'If one was deleted or relabelled, apply it again as it was.',
          ),
    );
  }
  return findings;
}

async function runningConfig(view: View, { statusConfig }: Pool): Promise<KubeObject> {
  const config = await view.get(machineConfigs, { name: statusConfig });
  if (!config?.spec)
    throw new CannotTell(`the contents of ${shellQuote(statusConfig)} are missing`);
  return config;
}

async function hasNodes(pool: Pool, view: View): Promise<boolean> {
  const [all, configs] = await Promise.all([view.list(nodes), view.list(machineConfigs)]);
  return [
    pool.statusConfig,
    pool.specConfig,
    ...configs.byIndex(pool.uid).map(({ name }) => name),
  ].some((config) =>
    NODE_REFERENCES.some((field) => all.byIndex(referenceKey(field, config)).length > 0),
  );
}

/** Whether MCO has been told to put up with changes of an install-time section. */
async function isWaived(section: Section, view: View): Promise<boolean> {
  const waiver = WAIVERS[section];
  if (!waiver) return false;
  const configuration = await getRecord(view, machineConfigurations, { name: 'cluster' });
  return configuration?.waivedStorage.includes(waiver) ?? false;
}
