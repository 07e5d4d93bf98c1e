import type { Change } from '../view/overlay.ts';
import type { View } from '../view/view.ts';
import type { PoolPlan } from './pool-plan.ts';

export interface PlanOptions {
  readonly source: 'cluster' | 'dump' | 'manifests';
  readonly release?: string | undefined;
}

export const planPools: (
  changes: readonly Change[],
  before: View,
  after: View,
  options: PlanOptions,
) => Promise<PoolPlan[]> = () => Promise.resolve([]);
