import { MACHINE_CONFIG } from '../hypershift/payload-kinds.ts';
import { unlessCannotTell } from '../kube/cannot-tell.ts';
import { Kinds } from '../kube/kinds.ts';
import type { View } from '../view/view.ts';
import { capped, invalid, type Fault } from '../mco/fault.ts';
import type { GzipTester } from '../mco/ignition/gzip.ts';
import { otherInputs } from '../mco/inputs.ts';
import {
  kernelDevelFaults,
  machineConfigFaults,
  specOf,
  wantsKernelDevel,
  wantsOtherKernel,
  type Manifest,
} from '../mco/machine-config-spec.ts';
import { since } from '../mco/releases.ts';
import { shellQuote } from '../text/escape.ts';
import type { Rule } from './rule.ts';
import {
  MACHINE_CONFIG_WRITES,
  reviewMachineConfig,
  type Placed,
} from './shared/machine-config-content.ts';
import { NODEPOOL_CONFIG_WRITES } from './shared/nodepool-changes.ts';
import { inDocuments, reviewPools } from './shared/payload-content.ts';

export const machineConfigInvalid: Rule = {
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
  matches: [MACHINE_CONFIG_WRITES, ...NODEPOOL_CONFIG_WRITES],
  judgesStored: true,
  review: (change, view) =>
    change.kind === Kinds.MachineConfig
      ? reviewMachineConfig(change, view, async (placed) => [
          ...capped(specOf(placed.object).wrongTypes),
          ...ownFaults(placed.object),
          ...(await mergeFaults(placed, view)),
        ])
      : reviewPools(change, view, inDocuments(MACHINE_CONFIG, ownFaults)),
};

function ownFaults(manifest: Manifest, gzip?: GzipTester): Fault[] {
  return machineConfigFaults(manifest, gzip).filter(
    ({ type }) => type === 'invalid' || type === 'unchecked',
  );
}

/** The faults that show only beside a pool's spec or its other inputs. */
async function mergeFaults({ object, pools = [] }: Placed, view: View): Promise<Fault[]> {
  const spec = specOf(object);
  const faults: Fault[] = [];
  for (const pool of pools) {
    if (spec.osImageURL && pool.osImageStream) {
      const problem = 'is set, although a pool that selects this config sets spec.osImageStream';
      faults.push(
        invalid('spec.osImageURL', problem, 'Remove one of the two.', { rejectedBy: since(422) }),
      );
    }
    if (wantsKernelDevel(spec) !== wantsOtherKernel(spec)) {
      const others = (await unlessCannotTell(otherInputs(view, pool, object.metadata.name))) ?? [];
      const clashing = others.find((other) => kernelDevelFaults([spec, specOf(other)]).length > 0);
      if (!clashing) continue;
      const hint = `A pool can have only one of the two; the other is in MachineConfig ${shellQuote(clashing.metadata.name)}.`;
      faults.push(
        ...kernelDevelFaults([spec, specOf(clashing)]).map((fault) => ({ ...fault, hint })),
      );
    }
  }
  return [...new Map(faults.map((fault) => [fault.field, fault])).values()];
}
