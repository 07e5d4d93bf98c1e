import { pools } from '../kinds/pools.ts';
import { contentRule } from './shared/content-rule.ts';
import { machineConfigObjects } from './shared/machine-config-content.ts';
import { warnOfSuspectContent } from './validation/machine-config/suspect.ts';

export const machineConfigSuspect = contentRule({
  id: 'machineconfig-suspect',
  action: 'warn',
  docs: {
    summary: 'MachineConfig content that may fail, or that does nothing',
    prevents:
      'Surprises that depend on the node or on what comes later: a config that no pool selects, ' +
      'a file under `/run` or `/boot`, an owner that the host may lack, a pinned OS image.',
    example: 'metadata:\n  labels:\n    machineconfiguration.openshift.io/role: wroker',
    wayOut: 'Check that it is what you meant. If it is, there is nothing to do.',
  },
  reads: [pools],
  objects: machineConfigObjects(warnOfSuspectContent),
});
