import type { Named } from '../kube/object.ts';
import type { PlannedChange } from '../mco/disruption.ts';
import type { MergedFault } from '../mco/merged-faults.ts';
import type { InstallTimeSection } from '../mco/reconcile.ts';
import type { Renders } from '../mco/render.ts';

/** From least to most. */
const PLAN_OUTCOMES = [
  'unchanged',
  'live',
  'drain',
  'reboot',
  'replace',
  'unknown',
  'blocked',
] as const;
export type PlanOutcome = (typeof PLAN_OUTCOMES)[number];

/** What a change does to one MachineConfigPool or NodePool. */
export interface PoolPlan {
  readonly kind: 'MachineConfigPool' | 'NodePool';
  readonly namespace: string;
  readonly name: string;
  readonly outcome: PlanOutcome;
  /** Those that are reloaded or restarted. */
  readonly services: readonly string[];
  /** How many nodes have this outcome. Null when no cluster is in sight. */
  readonly nodes: number | null;
  readonly atOnce: number | null;
  readonly paused: boolean;
  readonly changes: readonly PlannedChange[];

  /** A single-node cluster reboots without a drain, and a `blocked` change may fail only after one. */
  readonly drains: boolean;
  /** An earlier change has yet to reach some of its nodes. */
  readonly waiting: boolean;
  /** It is degraded already. */
  readonly stuck: boolean;
  /** The changed objects that it is planned for. */
  readonly reachedBy: readonly ChangedObject[];
  readonly notChecked: readonly string[];
  readonly faults: readonly PlannedFault[];
  /** What the outcome alone does not say of a NodePool. */
  readonly remark?: string | undefined;

  // The rest is known only of a pool whose inputs could be read.
  /** On the newest release in play. They may lack the files and units that the change is far from. */
  readonly configs?: Renders;
  readonly irreconcilable?: readonly Irreconcilable[];
  /** The nodes that are drained. */
  readonly drained?: readonly Named[];
  /** Some or all of the change takes back one that no node has taken. */
  readonly undoes?: boolean;
  /** A node disruption policy would have an effect on it. */
  readonly takesPolicies?: boolean;
}

export interface ChangedObject extends Named {
  readonly kind: string;
  /** It is applied just as it is stored. */
  readonly reapplied?: boolean;
}

export interface PlannedFault extends MergedFault {
  /** The pool had it before the change. */
  readonly stored: boolean;
  /** It is a fault on every release in play. */
  readonly certain: boolean;
}

/** A change to something that can be set only at a node's install. */
export interface Irreconcilable {
  readonly section: InstallTimeSection;
  /** Even after one that `repairs` some of the damage, the pool is stuck on the rest. */
  readonly effect: 'worse' | 'still-stuck' | 'repairs' | { readonly cannotTell: string };
  /** The configs that bring it about. */
  readonly from: readonly string[];
  /** It is the nodes that join the pool that cannot take it. */
  readonly joining: boolean;
  /** The pool loses something, which another config would have to supply. */
  readonly loses: boolean;
}

export function outcomeIsAtLeast(outcome: PlanOutcome, threshold: PlanOutcome): boolean {
  return PLAN_OUTCOMES.indexOf(outcome) >= PLAN_OUTCOMES.indexOf(threshold);
}

/** Of equals, the first. */
export function worstOf<T extends { readonly outcome: PlanOutcome }>(plans: readonly T[]): T {
  return plans.reduce((worst, plan) =>
    outcomeIsAtLeast(worst.outcome, plan.outcome) ? worst : plan,
  );
}
