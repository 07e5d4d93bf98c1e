import { groupOf, type TypeMeta } from '../kube/api-resource.ts';
import { clusterOperators } from './cluster-operators.ts';
import { clusterVersions } from './cluster-versions.ts';
import { configMaps, generatedKubeletConfigs, mirrors } from './config-maps.ts';
import { controllerConfigs } from './controller-configs.ts';
import { hostedClusters } from './hosted-clusters.ts';
import { imageConfigs } from './image-configs.ts';
import { clusterImagePolicies, imagePolicies } from './image-policies.ts';
import { infrastructures } from './infrastructures.ts';
import type { Kind } from './kind.ts';
import { kubeletConfigs } from './kubelet-configs.ts';
import { machineConfigNodes } from './machine-config-nodes.ts';
import { machineConfigs } from './machine-configs.ts';
import { machineConfigurations } from './machine-configurations.ts';
import { machineOSBuilds } from './machine-os-builds.ts';
import { machineOSConfigs } from './machine-os-configs.ts';
import { MIRROR_KINDS } from './mirror-sets.ts';
import { nodePools } from './node-pools.ts';
import { nodeMetadata, nodes } from './nodes.ts';
import { podDisruptionBudgets } from './pod-disruption-budgets.ts';
import { pods } from './pods.ts';
import { pools } from './pools.ts';
import { runtimeConfigs } from './runtime-configs.ts';

/**
 * In the order in which manifests are applied, so that each finds what it refers to. A kind comes
 * before its narrower forms, such as `mirrors`.
 */
export const KINDS: readonly Kind[] = [
  clusterVersions,
  infrastructures,
  controllerConfigs,
  machineConfigurations,
  hostedClusters,
  pools,
  machineOSConfigs,
  machineOSBuilds,
  configMaps,
  mirrors,
  generatedKubeletConfigs,
  machineConfigs,
  kubeletConfigs,
  runtimeConfigs,
  clusterImagePolicies,
  imagePolicies,
  ...MIRROR_KINDS,
  imageConfigs,
  nodes,
  nodeMetadata,
  machineConfigNodes,
  nodePools,
  clusterOperators,
  podDisruptionBudgets,
  pods,
];

export function findKind(group: string, kind: string): Kind | undefined {
  return KINDS.find((known) => known.kind === kind && known.group === group);
}

export function kindOf({ apiVersion, kind }: TypeMeta): Kind | undefined {
  return findKind(groupOf(apiVersion), kind);
}
