import type { Node } from '../kinds/nodes.ts';
import type { Pool } from '../kinds/pools.ts';
import { parseTime } from '../kube/time.ts';
import { maxUnavailableNodes } from './max-unavailable.ts';
import {
  isAvailable,
  isDegraded,
  isDown,
  isDraining,
  isUpdating,
  readinessChanged,
  unreadiness,
} from './node-state.ts';

const MINUTE_MS = 60_000;

/** How long a drain, a reboot or any other step may take. MCO gives a drain the same hour. */
export const STEP_LIMIT_MS = 60 * MINUTE_MS;

/**
 * How long to wait for what waiting will not mend, in case somebody is at work on it. MCO's drain
 * controller slows its retries after the same time.
 */
export const GRACE_MS = 10 * MINUTE_MS;

export type UpdateStep = 'draining' | 'rebooting' | 'applying';

/** A node that the controller has set to work. Times are undefined where nothing shows them. */
interface Update {
  readonly node: Node;
  readonly step: UpdateStep;
  readonly elapsedMs: number | undefined;
}

export interface Rollout {
  readonly pool: Pool;
  readonly members: readonly Node[];
  readonly total: number;
  readonly updated: number;
  /** How many nodes may be unavailable at once. */
  readonly budget: number;
  /** Some node has yet to reach the pool's target. */
  readonly pending: boolean;
  readonly updatingForMs: number | undefined;
  /** Since the pool last finished a node, at a cautious estimate. */
  readonly quietForMs: number | undefined;
  readonly degraded: readonly Node[];
  readonly updates: readonly Update[];
  /** Cordoned or unready for longer than the grace, and not because of an update. */
  readonly outOfService: readonly Node[];
  /** Nodes that the controller may pick next. */
  readonly candidates: readonly Node[];
}

export function rolloutOf(pool: Pool, members: readonly Node[], now: Date): Rollout {
  const since = (time: Date | undefined): number | undefined =>
    time && now.getTime() - time.getTime();
  // Where Nodes were not collected, the pool's own counts have to do.
  const total = members.length || (pool.machineCount ?? 0);
  const updated = members.length
    ? members.filter((node) => isUpdated(node, pool)).length
    : (pool.updatedMachineCount ?? 0);
  const budget = maxUnavailableNodes(pool.maxUnavailable, total);
  const started = startOf(pool);
  const moved = members.length
    ? members.filter(({ currentConfig }) => currentConfig && currentConfig !== pool.statusConfig)
    : undefined;
  const rounds = Math.ceil((moved?.length ?? updated) / Math.max(budget, 1));
  const estimate = started && lastProgress(started, moved ?? [], rounds);
  // Once the first hour is over, an estimate that lies ahead could hide a stall.
  const isGuess = estimate && estimate > now && (since(started) ?? 0) >= STEP_LIMIT_MS;
  const progressed = isGuess ? undefined : estimate;
  const idle = members.filter((node) => !isDegraded(node) && !isUpdating(node));
  // A node that goes out of service makes its pool Updating too, long before any update.
  const startedEarly = idle.some((node) => {
    const apart = (since(unavailableSince(node)) ?? Infinity) - (since(started) ?? 0);
    return !isAvailable(node) && Math.abs(apart) < MINUTE_MS;
  });

  return {
    pool,
    members,
    total,
    updated,
    budget,
    pending: members.length
      ? members.some((node) => node.currentConfig && !isUpdated(node, pool))
      : pool.machineCount !== 0 && pool.specConfig !== pool.statusConfig,
    updatingForMs: since(started),
    quietForMs: since(progressed),
    degraded: members.filter(isDegraded),
    updates: updatesOf(members, now, startedEarly && rounds === 0 ? undefined : progressed),
    outOfService: idle.filter(
      (node) =>
        !isAvailable(node) && (since(unavailableSince(node) ?? started) ?? Infinity) >= GRACE_MS,
    ),
    candidates: idle.filter(
      (node) => node.currentConfig && !isUpdated(node, pool) && isAvailable(node),
    ),
  };
}

/** @param progressed Stands in where a node does not show when its step began. */
export function updatesOf(members: readonly Node[], now: Date, progressed?: Date): Update[] {
  return members.filter(isUpdating).map((node) => {
    const step = stepOf(node);
    const began = startOfStep(node, step) ?? progressed;
    return { node, step, elapsedMs: began && now.getTime() - began.getTime() };
  });
}

export function isOverdue({ elapsedMs = 0 }: Update): boolean {
  return elapsedMs >= STEP_LIMIT_MS;
}

/**
 * The nodes out of service that keep the pool from finishing: they use up its budget, or they are
 * all that is left, and the controller never picks such a node.
 */
export function blockingNodes(rollout: Rollout): readonly Node[] {
  const { pool, budget, outOfService, candidates, updates } = rollout;
  if (pool.paused) return [];
  if (candidates.length > 0) return outOfService.length >= budget ? outOfService : [];
  return updates.length > 0 ? [] : outOfService.filter((node) => !isUpdated(node, pool));
}

function isUpdated(node: Node, pool: Pool): boolean {
  const target = pool.specConfig || pool.statusConfig;
  return node.currentConfig === target && !isDegraded(node) && !isUpdating(node);
}

function stepOf(node: Node): UpdateStep {
  if (isDown(node)) return 'rebooting';
  return isDraining(node) ? 'draining' : 'applying';
}

function startOfStep(node: Node, step: UpdateStep): Date | undefined {
  if (step === 'rebooting') return readinessChanged(node);
  const cordoned = parseTime(node.cordonedAt);
  return step === 'draining' ? cordoned : cordoned && latest([cordoned, readinessChanged(node)]);
}

function unavailableSince(node: Node): Date | undefined {
  return parseTime(unreadiness(node)?.lastTransitionTime ?? node.cordonedAt);
}

function startOf({ conditions }: Pool): Date | undefined {
  const updating = conditions.find(({ type, status }) => type === 'Updating' && status === 'True');
  return updating && parseTime(updating.lastTransitionTime);
}

/**
 * A pool of many nodes updates for hours, so its start says little about the node in hand. The
 * last reboot does. Without one, each finished round is taken to have used all of its time.
 */
function lastProgress(started: Date, moved: readonly Node[], rounds: number): Date {
  const rebooted = latest(moved.map(readinessChanged));
  if (rebooted && rebooted > started) return rebooted;
  return new Date(started.getTime() + rounds * STEP_LIMIT_MS);
}

function latest(times: readonly (Date | undefined)[]): Date | undefined {
  return times.reduce((a, b) => (a && (!b || a > b) ? a : b), undefined);
}
