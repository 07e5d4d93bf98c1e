import { machineConfigs } from '../../kinds/machine-configs.ts';
import { unlessCannotTell } from '../../kube/cannot-tell.ts';
import { memoize } from '../../kube/memoize.ts';
import { inputsNamed } from '../../mco/render.ts';
import type { PoolPlan } from '../../planner/pool-plan.ts';
import { versionsOf } from '../../view/versions.ts';
import type { View } from '../../view/view.ts';
import type { Context } from '../rule.ts';
import { stopsPool } from '../validation/machine-config/invalid.ts';

/** The planner sees the faults of a merge. This adds those that one changed config has by itself. */
export const withRefusals = memoize(
  async (plans: readonly PoolPlan[], after: View, context: Context): Promise<PoolPlan[]> => {
    const versions = await versionsOf(after, context);
    const isRefused = async (plan: PoolPlan): Promise<boolean> => {
      for (const { kind, name, reapplied } of plan.reachedBy) {
        const merged = !plan.configs || inputsNamed(plan.configs.after, [name]).length > 0;
        if (kind !== machineConfigs.kind || reapplied || !merged) continue;
        const config = await unlessCannotTell(after.get(machineConfigs, { name }));
        if (config && stopsPool(config, versions)) return true;
      }
      return false;
    };
    return Promise.all(plans.map(async (plan) => ((await isRefused(plan)) ? blocked(plan) : plan)));
  },
);

export function blocked(plan: PoolPlan): PoolPlan {
  return { ...plan, outcome: 'blocked', drains: false, drained: [], services: [] };
}
