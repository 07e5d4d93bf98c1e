// A running cluster's pools, with the labels and selectors that planning goes by.
import * as o from './objects.ts';
import { idms, itms, pool, roleLabels, selecting } from './pool-objects.ts';

export const text = (path, contents, fields) =>
  o.file(path, { contents: { source: `data:,${encodeURIComponent(contents)}` }, ...fields });
export const sshKeys = (...keys) =>
  o.ignition({ passwd: { users: [{ name: 'core', sshAuthorizedKeys: keys }] } });
export const withSpec = (object, spec) => ({ ...object, spec: { ...object.spec, ...spec } });

/** `spec` and `status` name its rendered configs. */
export function labelledPool(name, { spec, status = spec, conditions, ...fields } = {}) {
  const { metadata, spec: selectors } = pool(name, fields);
  return withSpec(
    o.pool(name, { spec, status, conditions, metadata: { ...metadata, uid: undefined } }),
    selectors,
  );
}

export const withRoles = (node, ...roles) => o.withMetadata(node, { labels: roleLabels(...roles) });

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

export function mirrorSet(pull) {
  const rule = { source: 'source.example/app', mirrors: ['mirror.example/app'] };
  return (pull === 'Tag' ? itms : idms)('mirrors', rule);
}

export function forPool(pool, kind, spec) {
  const metadata = { name: 'tuned' };
  return { apiVersion: `${o.MCO}/v1`, kind, metadata, spec: { ...selecting(pool), ...spec } };
}
