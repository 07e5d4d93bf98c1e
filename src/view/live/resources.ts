import { generatedKubeletConfigs, mirrors } from '../../hypershift/mirrors.ts';
import { nodePools } from '../../hypershift/node-pools.ts';
import type { Resource } from '../../kube/resource.ts';
import { builds } from '../../mco/builds.ts';
import { machineConfigNodes } from '../../mco/machine-config-nodes.ts';
import { machineConfigs } from '../../mco/machine-configs.ts';
import { nodes } from '../../mco/nodes.ts';
import { pools } from '../../mco/pools.ts';
import { clusterVersions } from '../../mco/releases.ts';

/** What rules ask `view.cached` for, and so what the webhook watches. */
export const CACHED_RESOURCES: readonly Resource[] = [
  nodes,
  pools,
  machineConfigs,
  machineConfigNodes,
  builds,
  nodePools,
  mirrors,
  generatedKubeletConfigs,
  clusterVersions,
];
