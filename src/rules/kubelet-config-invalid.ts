import { KUBELET_CONFIG } from '../hypershift/payload-kinds.ts';
import { Kinds } from '../kube/kinds.ts';
import { newFaults } from '../mco/fault.ts';
import { kubeletFaults } from '../mco/kubelet.ts';
import type { Rule } from './rule.ts';
import { ALREADY_THERE, findingsFor } from './shared/fault-findings.ts';
import { NODEPOOL_CONFIG_WRITES } from './shared/nodepool-changes.ts';
import { inDocuments, reviewPools } from './shared/payload-content.ts';

export const kubeletConfigInvalid: Rule = {
  id: 'kubelet-config-invalid',
  action: 'deny',
  docs: {
    summary: 'KubeletConfig values that stop the kubelet',
    prevents:
      'MCO passes these values on unchecked, so each node reboots into a kubelet that exits, and ' +
      'goes NotReady. It also reads the KubeletConfig in a ConfigMap that a NodePool references.',
    example: 'kubeletConfig:\n  systemReserved:\n    memory: 1GB   # 1Gi was meant',
    wayOut: 'Change the value that the message names, as it says.',
  },
  matches: [
    { kind: Kinds.KubeletConfig, operations: ['CREATE', 'UPDATE'] },
    ...NODEPOOL_CONFIG_WRITES,
  ],
  judgesStored: true,

  async review(change, view) {
    if (change.kind !== Kinds.KubeletConfig) {
      return reviewPools(change, view, inDocuments(KUBELET_CONFIG, kubeletFaults));
    }
    const faults = kubeletFaults(change.object);
    const brought = newFaults(change.oldObject ? kubeletFaults(change.oldObject) : [], faults);
    return faults.flatMap((fault) =>
      findingsFor(fault, { versions: [], excuse: brought.has(fault) ? undefined : ALREADY_THERE }),
    );
  },
};
