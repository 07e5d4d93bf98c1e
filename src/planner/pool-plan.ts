import type { Named } from '../kube/object.ts';
import type { PlannedChange } from '../mco/disruption.ts';
import type { MergedFault } from '../mco/merged-faults.ts';
import type { RenderedConfig } from '../mco/render.ts';

/** From least to most. */
export const OUTCOMES = [
  'unchanged',
  'live',
  'drain',
  'reboot',
  'replace',
  'unknown',
  'blocked',
] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** What a change does to one MachineConfigPool or NodePool. */
export interface PoolPlan {
  readonly kind: 'MachineConfigPool' | 'NodePool';
  readonly namespace: string;
  readonly name: string;
  readonly outcome: Outcome;
  /** Those that are reloaded or restarted. */
  readonly services: readonly string[];
  /** Null when no cluster is in sight. */
  readonly nodes: number | null;
  readonly atOnce: number | null;
  readonly paused: boolean;
  readonly changes: readonly PlannedChange[];

  /** A single-node cluster reboots without a drain. */
  readonly drains: boolean;
  /** An earlier change has yet to reach some of its nodes. */
  readonly waiting: boolean;
  /** It is degraded already. */
  readonly stuck: boolean;
  /** The changed objects that it is planned for. */
  readonly reachedBy: readonly (Named & { readonly kind: string })[];
  readonly notChecked: readonly string[];
  readonly faults: readonly PlannedFault[];
  /** A MachineConfigPool's renders, on the newest release in play. */
  readonly configs?: { readonly before: RenderedConfig; readonly after: RenderedConfig };
}

export interface PlannedFault extends MergedFault {
  /** The pool had it before the change. */
  readonly stored: boolean;
  /** It is a fault on every release in play. */
  readonly certain: boolean;
}
