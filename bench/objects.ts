// Objects of the size and shape that a real cluster has.
import { createHash } from 'node:crypto';
import { dump } from 'js-yaml';
import type { ApiObject } from '../sandbox/store.ts';
import { HYPERSHIFT_GROUP } from '../src/hypershift/names.ts';
import { MCO_GROUP, ROLE_LABEL } from '../src/mco/names.ts';

function hex(seed: string): string {
  return createHash('sha256').update(seed).digest('hex');
}

function times<T>(length: number, make: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => make(index));
}

/** About 8 KB as the API server returns it. */
export function node(index: number, current: string, role = 'worker'): ApiObject {
  const name = `worker-${index}.compute.example`;
  const mco = {
    currentConfig: current,
    desiredConfig: current,
    desiredDrain: `uncordon-${current}`,
    lastAppliedDrain: `uncordon-${current}`,
    state: 'Done',
    reason: '',
  };
  const annotations = {
    ...Object.fromEntries(
      Object.entries(mco).map(([key, value]) => [`${MCO_GROUP}/${key}`, value]),
    ),
    ...Object.fromEntries(times(6, (n) => [`network.example/setting-${n}`, hex(name + String(n))])),
  };
  const labels = {
    'kubernetes.io/hostname': name,
    'kubernetes.io/os': 'linux',
    [`node-role.kubernetes.io/${role}`]: '',
    'topology.kubernetes.io/zone': `zone-${index % 3}`,
  };
  const time = '2026-01-01T00:00:00Z';
  const conditions = ['MemoryPressure', 'DiskPressure', 'PIDPressure', 'Ready'].map((type) => ({
    type,
    status: type === 'Ready' ? 'True' : 'False',
    reason: `Kubelet${type}`,
    message: `the kubelet reports on ${type}`,
    lastHeartbeatTime: time,
    lastTransitionTime: time,
  }));
  const images = times(32, (n) => ({
    names: [`registry.example/release/component@sha256:${hex(String(n))}`],
    sizeBytes: 400_000_000 + n,
  }));
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels, annotations },
    status: { conditions, images, capacity: { cpu: '16', memory: '64Gi', pods: '250' } },
  };
}

export function machineConfigNode({ metadata: { name } }: ApiObject, config: string): ApiObject {
  return {
    apiVersion: `${MCO_GROUP}/v1`,
    kind: 'MachineConfigNode',
    metadata: { name },
    spec: { node: { name }, pool: { name: 'worker' }, configVersion: { desired: config } },
    status: { configVersion: { current: config, desired: config } },
  };
}

export function rendered(
  name: string,
  kilobytes: number,
  labels: Record<string, string> = {},
): ApiObject {
  const files = times(kilobytes / 2, (n) => ({
    path: `/etc/bench/file-${n}`,
    mode: 420,
    overwrite: true,
    contents: { source: `data:,${times(28, (line) => `${hex(`${n} ${line}`)}%0A`).join('')}` },
  }));
  return {
    apiVersion: `${MCO_GROUP}/v1`,
    kind: 'MachineConfig',
    metadata: { name, labels },
    spec: { config: { ignition: { version: '3.4.0' }, storage: { files } } },
  };
}

/** An input for the worker pool. By default it has three files of 2 KB and a unit. */
export function input(name: string, storage?: object): ApiObject {
  const files = times(3, (n) => ({
    path: `/etc/${name}/file-${n}`,
    mode: 420,
    contents: { source: `data:,${hex(name).repeat(32)}` },
  }));
  const units = [{ name: `${name}.service`, contents: '[Service]\nExecStart=/bin/true\n' }];
  return {
    apiVersion: `${MCO_GROUP}/v1`,
    kind: 'MachineConfig',
    metadata: { name, labels: { [ROLE_LABEL]: 'worker' } },
    spec: {
      config: { ignition: { version: '3.4.0' }, storage: storage ?? { files }, systemd: { units } },
    },
  };
}

export const CLUSTER_VERSION: ApiObject = {
  apiVersion: 'config.openshift.io/v1',
  kind: 'ClusterVersion',
  metadata: { name: 'version' },
  status: { desired: { version: '4.20.1' } },
};

export const SHARED_PAYLOAD = 'shared';

export function payload(name: string, manifest: ApiObject): ApiObject {
  const data = { config: dump(manifest, { lineWidth: -1 }) };
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace: 'clusters' }, data };
}

export function nodePool(name: string, config: readonly string[]): ApiObject {
  return {
    apiVersion: `${HYPERSHIFT_GROUP}/v1beta1`,
    kind: 'NodePool',
    metadata: { name, namespace: 'clusters' },
    spec: { clusterName: 'bench', replicas: 3, config: config.map((each) => ({ name: each })) },
  };
}

export function pool(config: string): ApiObject {
  const configuration = { name: config };
  return {
    apiVersion: `${MCO_GROUP}/v1`,
    kind: 'MachineConfigPool',
    metadata: { name: 'worker' },
    spec: {
      configuration,
      machineConfigSelector: { matchLabels: { [ROLE_LABEL]: 'worker' } },
      nodeSelector: { matchLabels: { 'node-role.kubernetes.io/worker': '' } },
    },
    status: { configuration },
  };
}

/** A NodePool, its ConfigMap and that one's mirror. */
export function hostedPool(index: number): ApiObject[] {
  const [name, source] = [`pool-${index}`, `kubelet-${index}`];
  const data = {
    config: `apiVersion: ${MCO_GROUP}/v1\nkind: KubeletConfig\nspec: {kubeletConfig: {maxPods: 250}}\n`,
  };
  const labels = { [`${HYPERSHIFT_GROUP}/mirrored-config`]: 'true' };
  return [
    nodePool(name, [source, SHARED_PAYLOAD]),
    {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: source, namespace: 'clusters' },
      data,
    },
    {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: `${source}-${name}`, namespace: 'clusters-bench', labels },
      data,
      immutable: true,
    },
  ];
}

export function otherConfigMap(index: number): ApiObject {
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `other-${index}`, namespace: 'clusters-bench' },
    data: { 'ca.crt': hex(String(index)).repeat(16) },
  };
}
