import * as v from 'valibot';
import { unlessCannotTell } from '../kube/cannot-tell.ts';
import { conform, LENIENTLY } from '../kube/conform.ts';
import { Kinds } from '../kube/kinds.ts';
import { keyOf } from '../kube/object.ts';
import { list, read, section } from '../kube/shape.ts';
import type { View } from '../view/view.ts';
import { invalid } from '../mco/fault.ts';
import { certaintyOf, since } from '../mco/releases.ts';
import { shellQuote } from '../text/escape.ts';
import {
  generatedKubeletConfigs,
  MIRROR_LABEL,
  mirrorRef,
  mirrors,
  NODE_POOL_LABEL,
} from './mirrors.ts';
import { controlPlaneNamespace, nodePools, type NodePool } from './node-pools.ts';
import { configPayloadFaults, tuningPayloadFaults } from './payload-faults.ts';
import {
  KUBELET_CONFIG,
  PERFORMANCE_PROFILE,
  RUNTIME_CONFIG,
  RUNTIME_SPEC,
} from './payload-kinds.ts';
import { isKind } from './payload.ts';
import { documentsOf, type PoolConfig, type PoolFault } from './pool-config.ts';
import { sourceOf } from './source.ts';

const DNS_SUBDOMAIN = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
const GENERATES_KUBELET_CONFIG = since(418);
const capabilities = v.object({
  spec: section({ capabilities: section({ disabled: list(v.string()) }) }),
});

/** Everything for which the operator would stop reconciling the pool. */
export async function poolFaults(config: PoolConfig, view: View): Promise<PoolFault[]> {
  const always = [
    ...[...new Set(config.config)].flatMap(configPayloadFaults),
    ...runtimeFaults(config),
  ];
  const withTuning = [
    ...[...new Set(config.tuningConfig)].flatMap(tuningPayloadFaults),
    ...(await countFaults(config, view)),
    ...(await mirrorNameFaults(config, view)),
  ];
  // A cluster without node tuning mirrors nothing and ignores tuningConfig.
  return withTuning.length > 0 && (await hasNodeTuning(config.pool, view))
    ? [...always, ...withTuning]
    : always;
}

async function hasNodeTuning({ namespace, clusterName }: NodePool, view: View): Promise<boolean> {
  const cluster = await view.fetch(Kinds.HostedCluster, { namespace, name: clusterName });
  return !read(
    capabilities,
    cluster ?? {},
    'the HostedCluster',
  ).spec.capabilities.disabled.includes('NodeTuning');
}

function runtimeFaults(config: PoolConfig): PoolFault[] {
  const wantsRunc = documentsOf(config, RUNTIME_CONFIG).some(
    ({ content }) =>
      conform(content.spec, RUNTIME_SPEC, '', LENIENTLY)?.containerRuntimeConfig?.defaultRuntime ===
      'runc',
  );
  if (!wantsRunc || config.pool.osImageStream !== 'rhel-10') return [];
  return [
    invalid(
      'spec.config',
      'asks for a runtime that the OS stream rhel-10 does not ship',
      'Set defaultRuntime to crun.',
    ),
  ];
}

async function countFaults(config: PoolConfig, view: View): Promise<PoolFault[]> {
  const { pool } = config;
  const kubeletConfigs = documentsOf(config, KUBELET_CONFIG).length;
  const profiles = documentsOf(config, PERFORMANCE_PROFILE).length;
  const faults: PoolFault[] = [];
  if (profiles > 1) {
    faults.push(
      invalid('spec.tuningConfig', `has ${profiles} PerformanceProfiles`, 'A pool takes one.'),
    );
  }
  if (kubeletConfigs > 1) {
    faults.push(
      invalid(
        'spec.config',
        `has ${kubeletConfigs} KubeletConfigs`,
        'A pool takes one: merge them, or swap the old for the new in one update.',
      ),
    );
  }
  if (kubeletConfigs === 0) return faults;

  const generated = await unlessCannotTell(view.cached(generatedKubeletConfigs));
  const exists = (generated?.find(`${controlPlaneNamespace(pool)}/${pool.name}`).length ?? 0) > 0;
  if (exists || profiles > 0) {
    const fix =
      'A pool takes one of the two. To replace a profile, remove it while the pool has no ' +
      'KubeletConfig, wait until the one generated from it has gone, then add yours.';
    const problem =
      'has a KubeletConfig, beside the one that is generated from a PerformanceProfile';
    // A new pool has no status yet, but its nodes will run its target.
    const certain =
      exists ||
      (!pool.versions[0] &&
        certaintyOf(GENERATES_KUBELET_CONFIG, [pool.targetVersion]) === 'certain');
    faults.push(
      invalid('spec.config', problem, fix, {
        rejectedBy: certain ? undefined : GENERATES_KUBELET_CONFIG,
      }),
    );
  }
  return faults;
}

async function mirrorNameFaults(
  { pool, config, tuningConfig }: PoolConfig,
  view: View,
): Promise<PoolFault[]> {
  const copied = new Set([
    ...config.filter((source) => source.isMirrored),
    ...tuningConfig.filter((source) =>
      source.tuning.documents.some((document) => isKind(document, PERFORMANCE_PROFILE)),
    ),
  ]);
  const faults: PoolFault[] = [];
  for (const { name } of copied) {
    const mirror = mirrorRef(pool, name);
    const problem = DNS_SUBDOMAIN.test(mirror.name)
      ? await collision(pool, name, view)
      : 'is not a legal name';
    if (!problem) continue;
    const fault = invalid(
      '',
      `would be mirrored as ${shellQuote(mirror.name)}, which ${problem}`,
      'Give the ConfigMap or the NodePool another name, of under 50 characters.',
    );
    faults.push({ ...fault, source: name });
  }
  return faults;
}

/** The operator writes a mirror without asking whose the name is. */
async function collision(pool: NodePool, source: string, view: View): Promise<string | undefined> {
  const mirror = mirrorRef(pool, source);
  const siblings = (await unlessCannotTell(view.cached(nodePools)))?.find(mirror.namespace) ?? [];
  for (const sibling of siblings.filter((other) => keyOf(other) !== keyOf(pool))) {
    const name = sibling.config.find((other) => mirrorRef(sibling, other).name === mirror.name);
    const theirs =
      name && (await view.fetch(Kinds.ConfigMap, { namespace: sibling.namespace, name }));
    if (theirs && sourceOf(theirs).isMirrored) {
      return `is also a mirror of NodePool ${shellQuote(sibling.name)}`;
    }
  }
  if ((await unlessCannotTell(view.cached(mirrors)))?.get(mirror)) return undefined;
  const labels = (await unlessCannotTell(view.fetch(Kinds.ConfigMap, mirror)))?.metadata.labels;
  const isForeign = labels && !(MIRROR_LABEL in labels) && labels[NODE_POOL_LABEL] !== pool.name;
  return isForeign ? "would overwrite one of the control plane's own ConfigMaps" : undefined;
}
