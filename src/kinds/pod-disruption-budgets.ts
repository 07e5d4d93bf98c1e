import { readBudget } from '../kube/eviction.ts';
import { defineKind } from './kind.ts';

/** Only the command line reads them. */
export const podDisruptionBudgets = defineKind({
  group: 'policy',
  kind: 'PodDisruptionBudget',
  shortName: 'pdb',
  namespaced: true,
  verbs: [],
  transform: readBudget,
});
