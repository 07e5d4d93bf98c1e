import { Annotation, ROLE_LABEL } from '../../mco/names.ts';
import { shellQuote } from '../../text/escape.ts';

const MCO_NAMESPACE = 'openshift-machine-config-operator';

export const CONTROLLER_LOG = `oc logs -n ${MCO_NAMESPACE} deploy/machine-config-controller -c machine-config-controller`;

export const NEWEST_INPUTS = `oc get mc -l ${ROLE_LABEL} --sort-by=.metadata.creationTimestamp`;

/** A degraded node, as far as its remedy needs to know it. */
export interface DegradedNode {
  readonly name: string;
  /** Its daemon is HyperShift's, which runs only during an in-place update. */
  readonly hosted: boolean;
  /** Both are unknown when a NodePool reports the failure. */
  readonly currentConfig?: string;
  readonly desiredConfig?: string;
}

export function onNode(node: string, command: string): string {
  return `oc debug -q node/${shellQuote(node)} -- chroot /host ${command}`;
}

/** For a node that is NotReady, where `oc debug` cannot start its pod. */
export function overSsh(node: string, command: string): string {
  return `ssh ${shellQuote(`core@${node}`)} sudo ${command}`;
}

/** Read on the node, because the pod's name and namespace differ on a hosted cluster. */
export function daemonLog(node: string): string {
  return onNode(node, `sh -c 'tail -n 100 /var/log/containers/machine-config-daemon-*.log'`);
}

/**
 * Takes a node off an update that cannot succeed. HyperShift's daemon then has nothing to do, so
 * it neither clears Degraded nor uncordons, and no other node is updated until that is done.
 */
export function pointBack({ name, hosted, currentConfig }: DegradedNode): string {
  const node = shellQuote(name);
  const path = Annotation.currentConfig.replaceAll('.', '\\.');
  const config = !currentConfig
    ? `"$(oc get node ${node} -o jsonpath='{.metadata.annotations.${path}}')"`
    : shellQuote(currentConfig);
  const annotate = `oc annotate node ${node} --overwrite ${Annotation.desiredConfig}=${config}`;
  if (!hosted) return annotate;
  return `${annotate} ${Annotation.state}=Done ${Annotation.reason}= && oc adm uncordon ${node}`;
}

export function unpause({ name }: { name: string }): string {
  return `oc patch mcp ${shellQuote(name)} --type merge -p '{"spec":{"paused":false}}'`;
}
