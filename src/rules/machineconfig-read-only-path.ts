import { MACHINE_CONFIG } from '../hypershift/payload-kinds.ts';
import { Kinds } from '../kube/kinds.ts';
import type { Fault } from '../mco/fault.ts';
import type { GzipTester } from '../mco/ignition/gzip.ts';
import { machineConfigFaults, type Manifest } from '../mco/machine-config-spec.ts';
import type { Rule } from './rule.ts';
import { MACHINE_CONFIG_WRITES, reviewMachineConfig } from './shared/machine-config-content.ts';
import { NODEPOOL_CONFIG_WRITES } from './shared/nodepool-changes.ts';
import { inDocuments, reviewPools } from './shared/payload-content.ts';

export const machineConfigReadOnlyPath: Rule = {
  id: 'machineconfig-read-only-path',
  action: 'deny',
  docs: {
    summary: 'A MachineConfig that writes a file to a read-only path',
    prevents:
      'MCO does not check this. The first node is drained, fails the write, and stays cordoned ' +
      'and Degraded even after the MachineConfig is removed.',
    example: 'storage:\n  files:\n    - path: /usr/bin/tool   # /usr/local/bin/tool works',
    wayOut:
      'Write under `/etc`, `/var` or `/usr/local`. Package-based RHEL workers and custom images ' +
      'may have a writable `/usr`: override the rule for those.',
  },
  matches: [MACHINE_CONFIG_WRITES, ...NODEPOOL_CONFIG_WRITES],
  judgesStored: true,
  review: (change, view) =>
    change.kind === Kinds.MachineConfig
      ? reviewMachineConfig(change, view, ({ object }) => readOnlyFaults(object))
      : reviewPools(change, view, inDocuments(MACHINE_CONFIG, readOnlyFaults)),
};

function readOnlyFaults(manifest: Manifest, gzip?: GzipTester): Fault[] {
  return machineConfigFaults(manifest, gzip).filter(({ type }) => type === 'read-only');
}
