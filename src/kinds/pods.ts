import { readPod } from '../kube/eviction.ts';
import { defineKind } from './kind.ts';

/** Only the command line reads them, and never all at once. The webhook gets no right to. */
export const pods = defineKind({
  group: '',
  kind: 'Pod',
  namespaced: true,
  verbs: [],
  transform: readPod,
});
