import { machineConfigsOf } from '../../hypershift/machine-configs.ts';
import { inPlaceFailure, isPaused, rolloutCauses } from '../../hypershift/rollout.ts';
import { isStuckOn } from '../../hypershift/source.ts';
import type { NodePool } from '../../kinds/node-pools.ts';
import { unlessCannotTell } from '../../kube/cannot-tell.ts';
import { isTrue } from '../../kube/shape.ts';
import { diffConfigs } from '../../mco/diff.ts';
import { digestConfig } from '../../mco/digest.ts';
import { FIRST_WITH_POLICIES } from '../../mco/disruption-policies.ts';
import { disruptionOf, type PlannedChange } from '../../mco/disruption.ts';
import { parseMaxUnavailable } from '../../mco/max-unavailable.ts';
import { INSTALL_TIME_SECTIONS, isReconcilable } from '../../mco/reconcile.ts';
import { parseRelease } from '../../mco/releases.ts';
import { render, type RenderedConfig } from '../../mco/render.ts';
import type { PoolPlan } from '../../planner/pool-plan.ts';
import { shellQuote } from '../../text/escape.ts';
import { immutableMirrorOf, type LoadedConfig } from '../../view/node-pool-configs.ts';
import type { View } from '../../view/view.ts';
import { asCannotTell } from '../finding.ts';
import type { Context } from '../rule.ts';
import { checkNodePoolConfig } from '../validation/node-pool/config.ts';
import type { NodePoolChange } from './node-pool-changes.ts';
import { targetOf } from './payloads.ts';

/** An in-place update knows no node disruption policies, as MCO did not up to this release. */
const FIXED_LIST = FIRST_WITH_POLICIES - 1;
const NEWEST_MERGE = 420;

type Effect = Pick<PoolPlan, 'outcome'> &
  Partial<Pick<PoolPlan, 'services' | 'changes' | 'configs' | 'notChecked'>>;

/** What the HyperShift operator does to a pool's nodes. A new pool has no `before`, and no nodes yet. */
export async function planNodePool(
  { before, after }: NodePoolChange<LoadedConfig>,
  view: View,
  context: Context,
): Promise<PoolPlan> {
  const { pool } = after;
  const unread = [...(before?.cannotTell ?? []), ...after.cannotTell].map(({ message }) => message);
  const effect: Effect =
    unread.length > 0
      ? { outcome: 'unknown', notChecked: [...new Set(unread)] }
      : await effectOf(before, after, view, context).catch((error: unknown) => ({
          outcome: 'unknown',
          notChecked: asCannotTell(error).map(({ message }) => message),
        }));
  return {
    kind: 'NodePool',
    namespace: pool.namespace,
    name: pool.name,
    nodes: context.source === 'manifests' ? null : pool.nodes,
    atOnce: context.source === 'manifests' ? null : atOnce(pool),
    paused: isPaused(pool, context.now),
    drains: ['drain', 'reboot', 'replace'].includes(effect.outcome),
    waiting: ['UpdatingConfig', 'UpdatingVersion'].some((type) => isTrue(pool.conditions, type)),
    stuck: inPlaceFailure(pool) !== undefined,
    reachedBy: [],
    faults: [],
    services: [],
    changes: [],
    notChecked: [],
    ...effect,
  };
}

async function effectOf(
  before: LoadedConfig | undefined,
  after: LoadedConfig,
  view: View,
  context: Context,
): Promise<Effect> {
  const isRefused = async (config: LoadedConfig): Promise<boolean> =>
    config.missing.length > 0 ||
    (await checkNodePoolConfig(config, view, context)).some(({ severity }) => severity === 'error');

  const mirrorsAfter = await matchesWithMirrors(after, view);
  if (mirrorsAfter.includes(false) || (await isRefused(after))) return { outcome: 'blocked' };
  if (!before || after.pool.strategy === 'None') return { outcome: 'unchanged' };

  const wasStuck = (await matchesWithMirrors(before, view)).includes(false);
  // A return to what the mirrors hold is a return to what the nodes run.
  if (wasStuck && mirrorsAfter.length > 0 && mirrorsAfter.every(Boolean)) {
    return { outcome: 'unchanged' };
  }
  if (wasStuck || (await isRefused(before))) {
    return unknown(after, 'runs whatever came before its broken config, which is no longer known');
  }
  return rollout(before, after, context);
}

function rollout(before: LoadedConfig, after: LoadedConfig, context: Context): Effect {
  const causes = rolloutCauses(before, after);
  if (causes.length === 0) return { outcome: 'unchanged' };

  const [version = ''] = targetOf(after, context).versions;
  const release = parseRelease(version)?.number ?? NEWEST_MERGE;
  const rendered = (config: LoadedConfig): RenderedConfig =>
    render(
      machineConfigsOf(config).map((manifest) => digestConfig(manifest)),
      release,
    );
  const configs = { before: rendered(before), after: rendered(after) };
  const diff = diffConfigs(configs.before, configs.after);
  const merged = disruptionOf(configs.before, configs.after, diff, {
    release: Math.min(release, FIXED_LIST),
  });
  const certain = causes.filter((cause) => cause !== 'tuned');
  const beyondMerge = certain.filter((cause) => cause !== 'config');
  const changes = [...merged.changes, ...beyondMerge.map(changeFor)];

  if (after.pool.strategy === 'InPlace') {
    const fits = INSTALL_TIME_SECTIONS.every((section) =>
      isReconcilable(configs.before, configs.after, section),
    );
    if (!fits) return { outcome: 'blocked', changes, configs };
    if (beyondMerge.length > 0 || merged.outcome === 'reboot') {
      return { outcome: 'reboot', changes, configs };
    }
    const outcome = merged.outcome === 'unchanged' ? 'live' : merged.outcome;
    if (!causes.includes('tuned')) return { outcome, services: merged.services, changes, configs };
  } else if (certain.length > 0) {
    return { outcome: 'replace', changes, configs };
  }
  return {
    ...unknown(after, 'rolls only if its Tuned profile changes kernel arguments'),
    changes,
    configs,
  };
}

function changeFor(cause: 'release' | 'osImageStream' | 'profile'): PlannedChange {
  const [type, name] =
    cause === 'profile'
      ? (['kernelArguments', 'PerformanceProfile'] as const)
      : (['osImage', cause] as const);
  const field = cause === 'profile' ? 'tuningConfig' : cause;
  return { type, name, change: 'changed', from: [`spec.${field}`], needs: 'reboot' };
}

function unknown({ pool }: LoadedConfig, cause: string): Effect {
  return { outcome: 'unknown', notChecked: [`NodePool ${shellQuote(pool.name)} ${cause}`] };
}

function atOnce({ nodes, maxSurge, maxUnavailable }: NodePool): number {
  const nodesIn = (written: number | string, round: (nodes: number) => number): number => {
    const { value = 0, percent = false } = parseMaxUnavailable(written) ?? {};
    return percent ? round((value * nodes) / 100) : value;
  };
  return Math.max(
    1,
    Math.min(nodes, nodesIn(maxSurge, Math.ceil) + nodesIn(maxUnavailable, Math.floor)),
  );
}

/** For each mirrored source, whether its immutable mirror holds the same. Undefined if it has none. */
function matchesWithMirrors(
  { pool, config }: LoadedConfig,
  view: View,
): Promise<(boolean | undefined)[]> {
  const mirrored = config.filter(({ isMirrored }) => isMirrored);
  return Promise.all(
    mirrored.map(async (source) => {
      const mirror = await unlessCannotTell(immutableMirrorOf(view, pool, source.name));
      return mirror && !isStuckOn(mirror, source);
    }),
  );
}
