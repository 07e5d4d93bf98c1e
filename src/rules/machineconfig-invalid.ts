import { MACHINE_CONFIG } from '../hypershift/payload-kinds.ts';
import { machineConfigs } from '../kinds/machine-configs.ts';
import { pools } from '../kinds/pools.ts';
import { contentRule } from './shared/content-rule.ts';
import { machineConfigObjects } from './shared/machine-config-content.ts';
import { inDocuments } from './shared/payloads.ts';
import { validateMachineConfig, validateSpecTypes } from './validation/machine-config/invalid.ts';

export const machineConfigInvalid = contentRule({
  id: 'machineconfig-invalid',
  action: 'deny',
  docs: {
    summary: 'MachineConfig content that is certain to fail at render or on the node',
    prevents:
      'A pool that goes RenderDegraded, or a node that fails after its drain. Either holds up ' +
      'upgrades. It also reads the MachineConfigs in a ConfigMap that a NodePool references.',
    example:
      'storage:\n  files:\n    - path: /etc/motd\n      mode: 644   # decimal; 0644 or 420 was meant',
    wayOut: 'Change the field that the message names, as it says.',
  },
  reads: [machineConfigs, pools],
  objects: machineConfigObjects((manifest, found) => {
    validateSpecTypes(manifest, found);
    validateMachineConfig(manifest, found, false);
  }),
  payloads: inDocuments(MACHINE_CONFIG, (manifest, found, { firstBoot }) =>
    validateMachineConfig(manifest, found, firstBoot),
  ),
});
