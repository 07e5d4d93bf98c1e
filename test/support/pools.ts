// A running cluster's pools, with the labels and selectors that planning goes by.
import * as o from './objects.ts';

const ROLE = 'node-role.kubernetes.io/';
export const POOL_LABEL = 'pools.operator.machineconfiguration.openshift.io/';

export const text = (path, contents, fields) =>
  o.file(path, { contents: { source: `data:,${encodeURIComponent(contents)}` }, ...fields });
export const sshKeys = (...keys) =>
  o.ignition({ passwd: { users: [{ name: 'core', sshAuthorizedKeys: keys }] } });
export const withSpec = (object, spec) => ({ ...object, spec: { ...object.spec, ...spec } });

export function labelledPool(name, { spec, status = spec, conditions, ...fields } = {}) {
  const roles = ['master', 'worker'].includes(name) ? [name] : ['worker', name];
  const metadata = { labels: { [POOL_LABEL + name]: '' } };
  const nodeSelector = { matchLabels: { [ROLE + name]: '' } };
  return withSpec(o.pool(name, { spec, status, conditions, roles, metadata }), {
    nodeSelector,
    ...fields,
  });
}

export function withRoles(node, ...roles) {
  return o.withMetadata(node, {
    labels: Object.fromEntries(roles.map((role) => [ROLE + role, ''])),
  });
}

/** A pool, its base config, what that renders to, and nodes that run it. */
export function runningPool(name, nodes, fields = {}) {
  const config = `rendered-${name}-1`;
  const base = o.withFiles(text('/etc/base', 'base'));
  const builtIn = ['master', 'worker'].includes(name);
  return [
    labelledPool(name, { spec: config, status: config, ...fields }),
    o.rendered(config, undefined, base),
    ...(builtIn ? [o.machineConfig(`00-${name}`, base, name)] : []),
    ...Array.from({ length: nodes }, (_, n) =>
      withRoles(o.settledNode(`${name}-${n}`, config), name, ...(builtIn ? [] : ['worker'])),
    ),
  ];
}

export function disruptionPolicy(nodeDisruptionPolicy, status) {
  return {
    apiVersion: 'operator.openshift.io/v1',
    kind: 'MachineConfiguration',
    metadata: { name: 'cluster' },
    spec: { managementState: 'Managed', nodeDisruptionPolicy },
    status,
  };
}

export const singleNode = {
  apiVersion: 'config.openshift.io/v1',
  kind: 'Infrastructure',
  metadata: { name: 'cluster' },
  spec: {},
  status: { controlPlaneTopology: 'SingleReplica' },
};

export function layering(pool) {
  return {
    apiVersion: `${o.MCO}/v1`,
    kind: 'MachineOSConfig',
    metadata: { name: pool },
    spec: {
      machineConfigPool: { name: pool },
      imageBuilder: { imageBuilderType: 'Job' },
      renderedImagePushSecret: { name: 'push' },
      renderedImagePushSpec: 'registry.example/os/image:latest',
    },
  };
}

export function mirrorSet(pull, name = 'mirrors') {
  const rules = [{ source: 'source.example/app', mirrors: ['mirror.example/app'] }];
  return {
    apiVersion: 'config.openshift.io/v1',
    kind: `Image${pull}MirrorSet`,
    metadata: { name },
    spec: { [`image${pull}Mirrors`]: rules },
  };
}

export function forPool(pool, kind, spec) {
  const machineConfigPoolSelector = { matchLabels: { [POOL_LABEL + pool]: '' } };
  return {
    apiVersion: `${o.MCO}/v1`,
    kind,
    metadata: { name: 'tuned' },
    spec: { machineConfigPoolSelector, ...spec },
  };
}
