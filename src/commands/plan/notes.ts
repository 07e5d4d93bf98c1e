import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../kube/group-by.ts';
import { isRecord } from '../../kube/shape.ts';
import { entryOf } from '../../mco/diff.ts';
import type { DigestedConfig, DigestedEntry } from '../../mco/digest.ts';
import type { PlannedChange } from '../../mco/disruption.ts';
import { mergeKey } from '../../mco/merge.ts';
import { compressionOf, inputsNamed, type RenderedConfig } from '../../mco/render.ts';
import type { PlanOptions } from '../../planner/planning.ts';
import type { PoolPlan, Renders } from '../../planner/pool-plan.ts';
import { quote, shellQuote } from '../../text/escape.ts';
import { sample } from '../../text/phrases.ts';

/** What a reviewer would want to be told beside the outcomes, once however many pools it is true of. */
export function notesOn(plans: readonly PoolPlan[], { source, hasBase }: PlanOptions): string[] {
  const undone = plans
    .filter((plan) => plan.undoes)
    .map(({ name }) => `In pool ${shellQuote(name)}, this undoes a change that no node has taken.`);
  const notes = [...overridden(plans), ...undone, ...plans.flatMap(rebootAdvice)];
  if (hasBase && source !== 'manifests' && plans.some(({ changes }) => changes.length > 0)) {
    notes.push(
      'This compares with the cluster, so it includes anything in --base that was never applied.',
    );
  }
  return [...new Set(notes)];
}

/** A loss names its pool only if the config does have its effect in another. */
function overridden(plans: readonly PoolPlan[]): string[] {
  const merged = plans.flatMap(({ name: pool, configs }) =>
    configs
      ? editedInputs(configs).map((input) => ({
          pool,
          input,
          losses: lossesOf(input, configs.after),
        }))
      : [],
  );
  return groupBy(merged, ({ input }) => input.name).flatMap((group) => {
    const everywhere = group.every(({ losses }) => isDeepStrictEqual(losses, group[0].losses));
    return group.flatMap(({ pool, losses }) => {
      const where = everywhere ? '' : ` in pool ${shellQuote(pool)}`;
      return losses.map(([subject, reason]) => `${subject} has no effect${where}: ${reason}.`);
    });
  });
}

function editedInputs({ before, after }: Renders): DigestedConfig[] {
  return after.inputs.filter((input) => {
    const [old] = inputsNamed(before, [input.name]);
    return !input.standIn && !isDeepStrictEqual(old?.entries, input.entries);
  });
}

/** The files and units of one config whose contents a later config replaces. */
function lossesOf(
  input: DigestedConfig,
  config: RenderedConfig,
): [subject: string, reason: string][] {
  const hasContents = ({ source, value }: DigestedEntry): boolean =>
    source !== undefined || typeof value.contents === 'string';
  const entries = [...input.entries].flatMap(([section, all]) =>
    all.map((entry) => ({ section, entry })),
  );
  const losses = entries.flatMap(({ section, entry }) => {
    const writers = inputsNamed(config, config.entries[section].get(entry.key)?.from ?? []);
    const winner = writers.findLast(
      (writer) =>
        writer === input ||
        writer.entries.get(section)?.some((each) => each.key === entry.key && hasContents(each)),
    );
    if (!winner || winner === input || !hasContents(entry)) return [];
    const order = winner.name > input.name ? 'sorts later' : 'is merged after the worker configs';
    const noun = section === 'systemd.units' ? 'unit' : 'file';
    return [{ entry, reason: `${shellQuote(winner.name)} ${order} and writes the same ${noun}` }];
  });

  const setsMore =
    input.kernelArguments.length + input.extensions.length > 0 ||
    Boolean(input.kernelType || input.osImageURL) ||
    losses.some(({ entry }) => entry.value.dropins);
  const whole = losses.length === entries.length && !setsMore;
  const name = shellQuote(input.name);
  return losses.map(({ entry, reason }) => [
    whole ? name : `${quote(entry.key)} in ${name}`,
    reason,
  ]);
}

function rebootAdvice({ outcome, changes, configs, takesPolicies }: PoolPlan): string[] {
  if (outcome !== 'reboot' || !configs) return [];
  const causes = changes.filter(({ needs, type }) => needs === 'reboot' && type !== 'membership');
  const needless = causes.flatMap((change) => whyNeedless(change, configs) ?? []);
  if (needless.length > 0 || !takesPolicies || causes.length === 0) return needless;

  const isGenerated = (names: readonly string[]): boolean =>
    [configs.before, configs.after]
      .flatMap((config) => inputsNamed(config, names))
      .some(({ generated, standIn }) => generated || standIn);
  const coverable = causes.every(
    ({ type, from }) => (type === 'file' || type === 'unit') && !isGenerated(from),
  );
  if (!coverable) return [];
  return [
    `If restarting a service is enough for ${sample(causes, ({ name }) => quote(name))}, a node disruption policy ` +
      'can avoid the reboot. Add the policy first: oc edit machineconfiguration cluster',
  ];
}

function whyNeedless(change: PlannedChange, { before, after }: Renders): string | undefined {
  const { type, name } = change;
  const sorted = (items: readonly unknown[]): unknown[] =>
    items.toSorted((a, b) => (mergeKey(a) < mergeKey(b) ? -1 : 1));
  const reordered = (what: string): string =>
    `Only the order of ${what} changes, and MCO reboots for that. Keep the old order to avoid it; ` +
    'across MachineConfigs, their names set it.';
  if (type === 'kernelArguments' || type === 'extensions') {
    const same = isDeepStrictEqual(sorted(before[type]), sorted(after[type]));
    return same ? reordered(`spec.${type}`) : undefined;
  }

  const [was, is] = [entryOf(before, change), entryOf(after, change)];
  if (!was || !is || isDeepStrictEqual(was.value, is.value)) return undefined;
  if (type === 'unit') {
    const inOrder = ({ value }: DigestedEntry): unknown => ({
      ...value,
      dropins: sorted([value.dropins].flat()),
    });
    const same = isDeepStrictEqual(inOrder(was), inOrder(is));
    return same ? reordered(`the drop-ins of ${quote(name)}`) : undefined;
  }
  if (!was.source?.digest || !isDeepStrictEqual(onDisk(was), onDisk(is))) return undefined;
  return isDeepStrictEqual(was.value.contents, is.value.contents)
    ? `${quote(name)} stays the same on disk, but its mode, owner or overwrite is spelt differently. Keep the old spelling to avoid a needless reboot.`
    : `${quote(name)} holds the same bytes in another encoding. Keep the old encoding to avoid a needless reboot.`;
}

/** What the daemon makes of a file's entry. */
function onDisk(file: DigestedEntry): unknown {
  const { source, value } = file;
  const { mode = 0o644, user, group } = value;
  const staysZipped = source?.form === 'gzip' && compressionOf(file) !== 'gzip';
  const owner = (given: unknown): unknown => {
    const { id, name } = isRecord(given) ? given : {};
    return id || name || 'root';
  };
  return [source?.digest, staysZipped, mode, owner(user), owner(group)];
}
