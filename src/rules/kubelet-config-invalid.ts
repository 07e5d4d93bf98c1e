import { KUBELET_CONFIG } from '../hypershift/payload-kinds.ts';
import { kubeletConfigs } from '../kinds/kubelet-configs.ts';
import type { Unstructured } from '../kube/object.ts';
import { kubeletFaults } from '../mco/kubelet.ts';
import { contentRule } from './shared/content-rule.ts';
import { inDocuments } from './shared/payloads.ts';
import { FieldFindings } from './validation/field-findings.ts';

export const kubeletConfigInvalid = contentRule({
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
  reads: [],
  objects: {
    kinds: [kubeletConfigs],
    inspect(object) {
      const found = new FieldFindings({ versions: [] });
      validateKubeletConfig(object, found);
      return found.all;
    },
  },
  payloads: inDocuments(KUBELET_CONFIG, validateKubeletConfig),
});

function validateKubeletConfig(manifest: Unstructured, found: FieldFindings): void {
  for (const { type, field, problem, fix, value, hint } of kubeletFaults(manifest)) {
    found[type === 'invalid' ? 'error' : 'warning'](field, problem, fix, { value, hint });
  }
}
