import { quote, shellQuote } from '../text/escape.ts';
import type { Node } from '../kinds/nodes.ts';

export interface Diagnosis {
  readonly cause: string;
  nextStep(node: string, currentConfig?: string): string;
}

export function isDegraded({ state }: Node): boolean {
  return state === 'Degraded' || state === 'Unreconcilable';
}

export function onNode(node: string, command: string): string {
  return `oc debug -q node/${shellQuote(node)} -- chroot /host ${command}`;
}

const CONFIG_NOT_FOUND =
  /"(rendered-[\w.-]+)" not found|bootstrap generated MC (rendered-[\w.-]*\w)/;
const MISMATCHED_FILE = /mismatch for file:? \\?"?(\/[^\s":;\\]+)/;

/** The daemon's reason can quote a file's contents, so each known one is put in our own words. */
const DIAGNOSES: readonly (Diagnosis & { sign: RegExp })[] = [
  {
    sign: /expected target osImageURL/,
    cause: 'it did not boot the new OS image',
    nextStep: (node) =>
      `The force file would only reboot it. See why the image was not finalized: ${onNode(node, 'journalctl -b -1 -u ostree-finalize-staged.service')}`,
  },
  {
    sign: /(content|mode) mismatch for file|unexpected on-disk state/,
    cause: 'a file was changed on its disk, and no longer matches its config',
    nextStep: (node) =>
      `Put the file back. Or have the daemon write everything again, which drains and reboots the node: ${onNode(node, 'touch /run/machine-config-daemon-force')}`,
  },
  {
    sign: /read-only file system/,
    cause: 'a MachineConfig writes to a read-only path',
    nextStep: (node, currentConfig) =>
      'Delete that MachineConfig, never a rendered one. A degraded node is not retargeted, so then point it back: ' +
      `oc annotate node ${shellQuote(node)} --overwrite machineconfiguration.openshift.io/desiredConfig=${shellQuote(currentConfig || 'ITS-CURRENT-CONFIG')}`,
  },
  {
    sign: /failed to drain node/,
    cause: 'it could not be drained, which is usually the doing of a PodDisruptionBudget',
    nextStep: () => 'Look for one that allows no disruption: oc get pdb -A',
  },
  {
    sign: /can't reconcile config/,
    cause: 'a MachineConfig changes something that can only be set at install time',
    nextStep: () =>
      'Revert or delete the newest MachineConfig that you added: oc get mc --sort-by=.metadata.creationTimestamp',
  },
  {
    sign: CONFIG_NOT_FOUND,
    cause: 'it could not fetch a rendered config',
    nextStep: () =>
      'Restore that config; the daemon retries within a minute. To see what is held: poolguard refs',
  },
];

const UNKNOWN: Diagnosis = {
  cause: 'poolguard does not know the cause',
  nextStep: (node) =>
    `Read the daemon's reason: oc describe node ${shellQuote(node)} | grep machineconfiguration.openshift.io/reason`,
};

export function diagnose(reason: string): Diagnosis {
  const diagnosis = DIAGNOSES.find(({ sign }) => sign.test(reason)) ?? UNKNOWN;
  const file = MISMATCHED_FILE.exec(reason)?.[1];
  return file ? { ...diagnosis, cause: `${diagnosis.cause} (${quote(file)})` } : diagnosis;
}

/** The config that a degraded node says it could not fetch. Its annotations may not name it. */
export function unfetchedConfig(node: Node): string | undefined {
  const [, notFound, bootstrap] = (isDegraded(node) && CONFIG_NOT_FOUND.exec(node.reason)) || [];
  return notFound ?? bootstrap;
}
