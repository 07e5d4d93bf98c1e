import { machineConfigs } from '../kinds/machine-configs.ts';
import { nodes } from '../kinds/nodes.ts';
import { pools, type Pool } from '../kinds/pools.ts';
import { CannotTell } from '../kube/cannot-tell.ts';
import { selects } from '../kube/selector.ts';
import { isTrue } from '../kube/shape.ts';
import { digestConfig, type DigestedConfig } from '../mco/digest.ts';
import { isRenderedConfig } from '../mco/names.ts';
import {
  INSTALL_TIME_SECTIONS,
  settingsOf,
  stuckSettings,
  type InstallTimeSection,
} from '../mco/reconcile.ts';
import { NODE_REFERENCES, referenceKey } from '../mco/references.ts';
import { render, type RenderedConfig } from '../mco/render.ts';
import { isWaived, partOf } from '../planner/install-time.ts';
import { PLAN_READS } from '../planner/plan-pools.ts';
import type { ChangedObject, Irreconcilable, PoolPlan } from '../planner/pool-plan.ts';
import { releasesInPlay } from '../planner/settings.ts';
import { shellQuote } from '../text/escape.ts';
import { named } from '../text/phrases.ts';
import { digestAll, digestNamed, listInputs } from '../view/digests.ts';
import type { Change } from '../view/overlay.ts';
import { versionsOf } from '../view/versions.ts';
import type { View } from '../view/view.ts';
import { about, asCannotTell, cannotTell, error, warning, type Finding } from './finding.ts';
import { WRITES, type ReviewContext, type Rule } from './rule.ts';

const KEEP = 'Keep this MachineConfig in the pool for as long as the pool has nodes.';
const NEW_POOL = 'Put it in a new pool, and provision new machines into that.';
const TMPFILES = 'Have a file in /etc/tmpfiles.d create it instead.';
const ALTERNATIVES: Partial<Record<InstallTimeSection, string>> = {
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
      'Moving a node to a pool that differs in these gives a warning. ' +
      '`audit` looks for such a change in each pool that is RenderDegraded.',
    example: 'oc delete mc 98-var-partition   # it partitioned the disks at install',
    wayOut:
      'Put it in a new pool and provision new machines into that. For a directory or a link, use a ' +
      'file in `/etc/tmpfiles.d`; for kernel arguments, `spec.kernelArguments`.',
  },
  on: [
    { kind: machineConfigs, operations: [...WRITES, 'DELETE'] },
    { kind: pools, operations: [...WRITES, 'DELETE'] },
    { kind: nodes, operations: ['UPDATE'] },
  ],
  reads: PLAN_READS,

  async review(context) {
    const { change } = context;
    const isConfig = change.kind === machineConfigs;
    if (isConfig && !holdsInstallTimeSettings(change)) return [];
    const isChanged = ({ kind, name }: ChangedObject): boolean =>
      kind === change.kind.kind && name === change.object.metadata.name;

    const findings: Finding[] = [];
    for (const plan of await context.plans()) {
      if (!plan.reachedBy.some(isChanged)) continue;
      if (isConfig && !plan.irreconcilable) findings.push(...plan.notChecked.map(cannotTell));
      for (const found of plan.irreconcilable ?? []) {
        if (found.effect === 'repairs' || !isBehind(change, found, plan)) continue;
        findings.push(await describe(found, plan, context));
      }
    }
    return findings;
  },

  auditReadsBodies: true,
  async audit(view, context) {
    const release = Math.max(...releasesInPlay(await versionsOf(view, context)));
    const findings: Finding[] = [];
    for (const pool of (await view.list(pools)).list()) {
      if (!isTrue(pool.conditions, 'RenderDegraded') || !pool.statusConfig) continue;
      findings.push(
        ...about(pools, pool, await auditPool(view, pool, release).catch(asCannotTell)),
      );
    }
    return findings;
  },
};

/** Most configs hold none, and then nothing has to be read. */
function holdsInstallTimeSettings({ object, oldObject = object }: Change): boolean {
  return [object, oldObject]
    .filter(
      ({ metadata }) => Object.keys(metadata.labels).length > 0 && !isRenderedConfig(metadata),
    )
    .some((state) => INSTALL_TIME_SECTIONS.some((section) => partOf(digestConfig(state), section)));
}

/** A changed config answers for its own settings, and a pool or a Node for what it brings in. */
function isBehind({ kind, object }: Change, { from }: Irreconcilable, plan: PoolPlan): boolean {
  if (kind === machineConfigs) return from.includes(object.metadata.name);
  return !plan.reachedBy.some(
    (each) => each.kind === machineConfigs.kind && from.includes(each.name),
  );
}

async function describe(
  { section, effect, joining }: Irreconcilable,
  plan: PoolPlan,
  { change, before, source }: ReviewContext,
): Promise<Finding> {
  if (typeof effect !== 'string') return cannotTell(effect.cannotTell);
  const [field, pool] = [fieldOf(section), shellQuote(plan.name)];
  if (joining) {
    return warning(
      `The nodes that join pool ${pool} would have to change ${field}, which MCO cannot do on a running node.`,
      'Provision new machines into that pool instead of moving these.',
    );
  }
  const message = `This changes ${field} in pool ${pool}, which MCO cannot do on a running node.`;
  if (change.kind !== machineConfigs) {
    return warning(message, 'Have the pool select the same install-time MachineConfigs as before.');
  }
  const populated = source === 'manifests' || (await hasNodes(plan, before));
  const leaves = !plan.configs?.after.inputs.some(
    ({ name }) => name === change.object.metadata.name,
  );
  const finding = (effect === 'worse' && populated ? error : warning)(
    message + (populated ? '' : ' The pool has no nodes, but none that exists could move into it.'),
    leaves ? KEEP : (ALTERNATIVES[section] ?? NEW_POOL),
  );
  return { ...finding, field };
}

function fieldOf(section: InstallTimeSection): string {
  return section === 'fips' ? 'spec.fips' : `spec.config.${section}`;
}

/** Whether any node runs one of the pool's configs, whatever its labels say. */
async function hasNodes({ name }: PoolPlan, view: View): Promise<boolean> {
  const [pool, all, configs] = await Promise.all([
    view.list(pools).then((store) => store.get({ name })),
    view.list(nodes),
    view.list(machineConfigs),
  ]);
  const isRun = (config: string): boolean =>
    NODE_REFERENCES.some((field) => all.byIndex(referenceKey(field, config)).length > 0);
  if (!pool?.statusConfig) return false;
  return (
    isRun(pool.statusConfig) ||
    isRun(pool.specConfig) ||
    configs.byIndex(pool.uid).some((config) => isRun(config.name))
  );
}

/** Finds the change that a pool is already stuck on, if it is one of these. */
async function auditPool(view: View, pool: Pool, release: number): Promise<Finding[]> {
  const records = (await listInputs(view)).filter(({ labels }) =>
    selects(pool.machineConfigSelector, labels),
  );
  if (records.length === 0) {
    throw new CannotTell(`the MachineConfigs of pool ${shellQuote(pool.name)} were not collected`);
  }
  const inputs = await digestAll(view, records);
  const alone = (config: DigestedConfig): RenderedConfig => render([config], release);
  const [running, wanted] = [
    alone(await digestNamed(view, pool.statusConfig)),
    render(inputs, release),
  ];

  const findings: Finding[] = [];
  for (const section of INSTALL_TIME_SECTIONS) {
    const stuckOn = stuckSettings(section, running, wanted);
    if (stuckOn.length === 0 || (await isWaived(view, section))) continue;
    const culprits = inputs.filter((input) => {
      const settings = settingsOf(alone(input), section);
      return stuckOn.some((setting) => settings.has(setting));
    });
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
