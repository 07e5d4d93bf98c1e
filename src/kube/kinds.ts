export interface Kind {
  readonly kind: string;
  readonly group: string;
  readonly plural: string;
  /** What one types after `oc get`. */
  readonly shortName: string;
  /** The versions that poolguard can read, best first. */
  readonly versions: readonly string[];
}

export const MCO_GROUP = 'machineconfiguration.openshift.io';
export const HYPERSHIFT_GROUP = 'hypershift.openshift.io';

function define(group: string, kind: string, versions = ['v1'], shortName?: string): Kind {
  const singular = kind.toLowerCase();
  return { group, kind, versions, plural: `${singular}s`, shortName: shortName ?? singular };
}

/** Every kind that a rule reads. */
export const Kinds = {
  Node: define('', 'Node'),
  ConfigMap: define('', 'ConfigMap'),
  ClusterVersion: define('config.openshift.io', 'ClusterVersion'),
  MachineConfiguration: define('operator.openshift.io', 'MachineConfiguration'),
  MachineConfig: define(MCO_GROUP, 'MachineConfig', ['v1'], 'mc'),
  MachineConfigPool: define(MCO_GROUP, 'MachineConfigPool', ['v1'], 'mcp'),
  MachineConfigNode: define(MCO_GROUP, 'MachineConfigNode', ['v1', 'v1alpha1']),
  MachineOSBuild: define(MCO_GROUP, 'MachineOSBuild', ['v1', 'v1alpha1']),
  KubeletConfig: define(MCO_GROUP, 'KubeletConfig'),
  NodePool: define(HYPERSHIFT_GROUP, 'NodePool', ['v1beta1']),
  HostedCluster: define(HYPERSHIFT_GROUP, 'HostedCluster', ['v1beta1']),
} as const;

/** The group matters: Karpenter has a NodePool too. */
export function findKind(group: string, kind: string): Kind | undefined {
  return Object.values(Kinds).find((known) => known.kind === kind && known.group === group);
}

export function apiVersionOf({ group, versions }: Kind): string {
  return [group, versions[0]].filter(Boolean).join('/');
}

export function kindOf({
  apiVersion,
  kind,
}: {
  apiVersion: string;
  kind: string;
}): Kind | undefined {
  return findKind(apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/'))), kind);
}
