import { podDisruptionBudgets } from '../../kinds/pod-disruption-budgets.ts';
import type { PodDisruptionBudget, Refusal } from '../../kube/eviction.ts';
import { groupBy } from '../../kube/group-by.ts';
import { keyOf } from '../../kube/object.ts';
import { shellQuote } from '../../text/escape.ts';
import { count, named } from '../../text/phrases.ts';
import { referenceTo, type ObjectReference } from '../finding.ts';

/** Pods that the same budgets hold, which is one cause however many pods and nodes it touches. */
export interface Blockage {
  readonly budget: ObjectReference;
  readonly nodes: readonly { name: string }[];
  readonly message: string;
  readonly remedy: string;
}

export function blockagesOf(refusals: readonly Refusal[]): Blockage[] {
  return groupBy(refusals, ({ budgets }) => budgets.map(keyOf).join()).map((group) => {
    const [{ budgets, permanent }] = group;
    const [budget] = budgets;
    const pods = named(
      'Pod',
      group.map(({ pod }) => ({ name: keyOf(pod) })),
    );
    const namespace = `-n ${shellQuote(budget.namespace)}`;
    const edit = editCommand(budget);
    const all = named(
      'PodDisruptionBudget',
      budgets.map((each) => ({ name: keyOf(each) })),
    );
    const [why, remedy] =
      budgets.length > 1
        ? [
            'select the same pod, and Kubernetes refuses then, whatever they allow',
            `Delete or narrow all but one of them: ${edit}`,
          ]
        : permanent
          ? [demandOf(budget), `${relaxing(budget)}: ${edit}`]
          : [demandOf(budget), `${waiting(budget)} ${namespace}\nOr relax the budget: ${edit}`];
    return {
      budget: referenceTo(podDisruptionBudgets, budget),
      nodes: [...new Set(group.map(({ pod }) => pod.nodeName))].map((name) => ({ name })),
      message: `${pods} may not be evicted: ${all} ${why}.`,
      remedy,
    };
  });
}

/** For a budget that allows nothing, where a dump does not show which nodes its pods are on. */
export function unseenBlockage(budget: PodDisruptionBudget): Omit<Blockage, 'nodes'> {
  return {
    budget: referenceTo(podDisruptionBudgets, budget),
    message: `PodDisruptionBudget ${shellQuote(keyOf(budget))} ${demandOf(budget)}, so it blocks the drain of any node that runs its pods. Those were not collected.`,
    remedy: `${relaxing(budget)}: ${editCommand(budget)}`,
  };
}

function editCommand({ name, namespace }: PodDisruptionBudget): string {
  return `oc edit pdb ${shellQuote(name)} -n ${shellQuote(namespace)}`;
}

function demandOf(budget: PodDisruptionBudget): string {
  const { stale, maxUnavailable, minAvailable, desiredHealthy, currentHealthy } = budget;
  if (allowsNone(budget)) return `has maxUnavailable ${shellQuote(String(maxUnavailable))}`;
  if (minAvailable === '100%') return 'has minAvailable 100%';
  if (stale) return 'has a status that is out of date';
  const needs = `needs ${desiredHealthy} of ${budget.expectedPods} running`;
  if (currentHealthy === budget.expectedPods) return needs;
  return `${needs}, and has ${count(currentHealthy, 'ready pod')}`;
}

function relaxing(budget: PodDisruptionBudget): string {
  return allowsNone(budget) || budget.minAvailable === '100%'
    ? 'More replicas will not help, so relax the budget'
    : 'Add a replica, or relax the budget';
}

function waiting({ stale }: PodDisruptionBudget): string {
  return stale
    ? 'See whether the disruption controller catches up: oc get pdb'
    : 'Get its other pods ready: oc get pods -o wide';
}

function allowsNone({ maxUnavailable }: PodDisruptionBudget): boolean {
  return maxUnavailable === 0 || maxUnavailable === '0%';
}
