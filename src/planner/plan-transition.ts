import { memoize } from '../kube/memoize.ts';
import { diffConfigs, type ConfigDiff } from '../mco/diff.ts';
import { FIRST_WITH_POLICIES } from '../mco/disruption-policies.ts';
import { disruptionOf, renderedRegistriesConf, type DisruptionOptions } from '../mco/disruption.ts';
import { failsAfterDrain, faultId, mergedFaults, type MergedFault } from '../mco/merged-faults.ts';
import { narrowRenders } from '../mco/narrow.ts';
import { REGISTRIES_CONF } from '../mco/registries-conf.ts';
import { mergesLike, render, type RenderedConfig, type Renders } from '../mco/render.ts';
import { shellQuote } from '../text/escape.ts';
import type { Inputs } from './inputs.ts';
import { worstOf, type PoolPlan } from './pool-plan.ts';
import type { ClusterSettings } from './settings.ts';

/** Some nodes' way from one set of MachineConfigs to another. */
export interface Transition extends Pick<DisruptionOptions, 'layered'> {
  readonly from: Inputs;
  readonly to: Inputs;
  /** The rendered configs that the nodes have taken, where they lag behind `from`. */
  readonly taken?: Inputs | undefined;
  /** Generated files that those have as `to` wants them, although the digests differ. */
  readonly reverted?: readonly string[];
  /** The object that gives the nodes another OS image, where no MachineConfig does. */
  readonly newImageFrom?: string | undefined;
}

export type TransitionPlan = Pick<
  PoolPlan,
  | 'outcome'
  | 'drains'
  | 'services'
  | 'changes'
  | 'faults'
  | 'notChecked'
  | 'undoes'
  | 'takesPolicies'
> & {
  readonly configs: Renders;
  /** Every node has the new config already. */
  readonly settles: boolean;
};

const DEPENDS_ON_RELEASE =
  'the outcome differs between releases, and the worst is shown; name one with --release';

const rendersOf = memoize<Inputs, [], Map<number, RenderedConfig>>(() => new Map());

function renderOnce(inputs: Inputs, release: number): RenderedConfig {
  const renders = rendersOf(inputs);
  const key = mergesLike(release);
  const config = renders.get(key) ?? render(inputs, key);
  renders.set(key, config);
  return config;
}

/** With the release's own images filled in, as in a stored rendered config. */
export function renderFor(inputs: Inputs, release: number, base: ClusterSettings): RenderedConfig {
  return withBaseImages(renderOnce(inputs, release), base);
}

function rendersFor(
  { from, to, taken = [] }: Transition,
  release: number,
  base: ClusterSettings,
): Renders {
  const whole = renderOnce(from, release);
  // What nodes have taken is compared with all of the new config.
  const narrow = taken.length === 0 ? narrowRenders(whole, to, release) : undefined;
  return {
    before: withBaseImages(narrow?.before ?? whole, base),
    after: withBaseImages(narrow?.after ?? renderOnce(to, release), base),
  };
}

function withBaseImages(config: RenderedConfig, base: ClusterSettings): RenderedConfig {
  if (config.osImageURL && config.extensionsImage) return config;
  const template = config.inputs.find(({ generated, name }) => generated && name.startsWith('00-'));
  return {
    ...config,
    osImageURL: config.osImageURL || base.osImageURL || (template?.osImageURL ?? ''),
    extensionsImage:
      config.extensionsImage || base.extensionsImage || (template?.extensionsImage ?? ''),
  };
}

export function planTransition(transition: Transition, settings: ClusterSettings): TransitionPlan {
  const plans = settings.releases
    .toReversed()
    .map((release) => planOnRelease(release, transition, settings));
  const [newest] = plans as [TransitionPlan];
  const worst = worstOf(plans);
  const agree = plans.every(({ outcome }) => outcome === worst.outcome);
  const faults = [
    ...new Map(plans.flatMap((plan) => plan.faults).map((f) => [faultId(f), f])).values(),
  ];
  const idsByRelease = plans.map((plan) => new Set(plan.faults.map(faultId)));
  const isCertain = (fault: MergedFault): boolean =>
    idsByRelease.every((ids) => ids.has(faultId(fault)));

  const mayCostMore = worst.outcome === 'live' || worst.outcome === 'drain';
  const cannotTell = [
    ...(mayCostMore ? settings.cannotTell : []),
    ...(mayCostMore || worst.outcome === 'unchanged' ? hiddenParts(transition, worst) : []),
  ];
  const unknown = cannotTell.length > 0 || (worst.outcome === 'blocked' && !agree);
  return {
    ...worst,
    outcome: unknown ? 'unknown' : worst.outcome,
    faults: faults.map((fault) => ({ ...fault, certain: isCertain(fault) })),
    notChecked: agree ? cannotTell : [...cannotTell, DEPENDS_ON_RELEASE],
    takesPolicies: newest.takesPolicies,
    configs: newest.configs,
  };
}

function planOnRelease(
  release: number,
  transition: Transition,
  settings: ClusterSettings,
): TransitionPlan {
  const { before, after } = rendersFor(transition, release, settings);
  const own = withNewImage(diffConfigs(before, after), transition.newImageFrom);
  const taken = (transition.taken ?? []).map((config) => renderFor([config], release, settings));
  const ahead = (transition.newImageFrom ? [] : taken).map((config) => {
    const left = diffConfigs(config, after);
    return {
      ...left,
      changes: left.changes.filter(({ name }) => !transition.reverted?.includes(name)),
    };
  });
  const diff = withoutUntaken(own, ahead);
  const options = { ...settings, ...transition, release };
  const { outcome, ...disruption } = disruptionOf(before, after, diff, options);

  const found = [
    ...mergedFaults(after),
    ...(outcome === 'blocked' ? registriesFault(before, after) : []),
  ];
  const stored = new Set(found.length > 0 ? mergedFaults(before).map(faultId) : []);
  const blocked = outcome !== 'unchanged' && found.length > 0;
  return {
    ...disruption,
    outcome: blocked ? 'blocked' : outcome,
    drains: disruption.drains && found.every(failsAfterDrain),
    faults: found.map((fault) => ({ ...fault, stored: stored.has(faultId(fault)), certain: true })),
    notChecked: [],
    undoes: diff !== own,
    settles: ahead.length > 0 && ahead.every(({ changes }) => changes.length === 0) && diff !== own,
    takesPolicies: release >= FIRST_WITH_POLICIES && !transition.layered,
    configs: { before, after },
  };
}

function withNewImage(diff: ConfigDiff, from: string | undefined): ConfigDiff {
  if (!from || diff.changes.some(({ type }) => type === 'osImage')) return diff;
  const change = { type: 'osImage', name: 'osImageURL', change: 'changed', from: [from] } as const;
  return { ...diff, identical: false, changes: [...diff.changes, change] };
}

/**
 * Leaves out what every node already has as the change wants it.
 * @param ahead From each config that a node has taken to the new one.
 */
function withoutUntaken(diff: ConfigDiff, ahead: readonly ConfigDiff[]): ConfigDiff {
  if (ahead.length === 0 || diff.identical) return diff;
  const changes = diff.changes.filter(({ type, name }) =>
    ahead.some((left) => left.changes.some((other) => other.type === type && other.name === name)),
  );
  const sections = diff.sections.filter((at) => ahead.some((left) => left.sections.includes(at)));
  if (changes.length === diff.changes.length && sections.length === diff.sections.length) {
    return diff;
  }
  // Another waiting change may touch the same section, so only a reordering counts without changes.
  const identical = changes.length === 0 && (diff.changes.length > 0 || sections.length === 0);
  return { identical, sections, changes };
}

function registriesFault(before: RenderedConfig, after: RenderedConfig): MergedFault[] {
  const unreadable = renderedRegistriesConf(after) ? before : after;
  const from = unreadable.entries['storage.files'].get(REGISTRIES_CONF)?.from.slice(-1) ?? [];
  return [{ type: 'unreadable-registries', path: REGISTRIES_CONF, from }];
}

/** A config whose contents a dump hides matters if it changes, or if the drain depends on it. */
function hiddenParts({ from, to }: Transition, { changes }: TransitionPlan): string[] {
  const registries = changes.some(({ name }) => name === REGISTRIES_CONF);
  return [...from, ...to]
    .filter((input) => input.hidden && (registries || from.includes(input) !== to.includes(input)))
    .map(({ name }) => `the dump hides the contents of MachineConfig ${shellQuote(name)}`)
    .slice(0, 1);
}
