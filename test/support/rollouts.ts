// Builders for a worker pool on its way from one config to the next. Times are minutes ago.
import * as o from './objects.ts';

export const [OLD, NEW] = ['rendered-worker-1', 'rendered-worker-2'];
export const NOW = new Date(Math.floor(Date.now() / 1000) * 1000);
const ROLE = { 'node-role.kubernetes.io/worker': '' };

export function ago(minutes) {
  return new Date(NOW.getTime() - minutes * 60_000).toISOString().replace('.000', '');
}

export function since(minutes, type, status = 'True', message = '', reason = 'AsExpected') {
  return { type, status, reason, message, lastTransitionTime: ago(minutes) };
}

export function workerPool({ target = OLD, conditions = [], spec, status } = {}) {
  const pool = o.pool('worker', {
    spec: target,
    status: OLD,
    metadata: { labels: { pool: 'worker' } },
  });
  return {
    ...pool,
    spec: { ...pool.spec, nodeSelector: { matchLabels: ROLE }, ...spec },
    status: { ...pool.status, conditions, ...status },
  };
}

export function updatingPool(minutes, spec, status) {
  return workerPool({ target: NEW, conditions: [since(minutes, 'Updating')], spec, status });
}

/** `cordoned`, `down` and `up` say how long it has been so. `cordoned: true` leaves that unknown. */
export function worker(
  name,
  { config = OLD, cordoned, down, up = 9000, conditions = [], ...annotations } = {},
) {
  const node = o.node(name, {
    currentConfig: config,
    desiredConfig: config,
    state: 'Done',
    ...annotations,
  });
  const taint = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };
  const taints = typeof cordoned === 'number' ? [{ ...taint, timeAdded: ago(cordoned) }] : [];
  const ready = down === undefined ? since(up, 'Ready') : since(down, 'Ready', 'Unknown');
  return {
    ...o.withMetadata(node, { labels: ROLE }),
    spec: { unschedulable: cordoned !== undefined, taints },
    status: { conditions: [{ ...ready, lastHeartbeatTime: ago(down ?? 0) }, ...conditions] },
  };
}

export function updatingNode(name, fields) {
  return worker(name, { desiredConfig: NEW, state: 'Working', ...fields });
}

export function drainingNode(name, cordoned, fields) {
  const drain = { desiredDrain: `drain-${NEW}`, lastAppliedDrain: `uncordon-${OLD}` };
  return updatingNode(name, { cordoned, ...drain, ...fields });
}

export function pod(
  name,
  nodeName,
  { namespace = 'shop', app = name, phase = 'Running', ready = true, metadata } = {},
) {
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, namespace, labels: { app }, ...metadata },
    spec: { nodeName, containers: [{ name: 'main', image: 'registry.example/app:1' }] },
    status: { phase, conditions: [{ type: 'Ready', status: ready ? 'True' : 'False' }] },
  };
}

/** By default it needs the one pod that it has. */
export function budget(name, { namespace = 'shop', app = name, spec, status } = {}) {
  const counts = { expectedPods: 1, currentHealthy: 1, desiredHealthy: 1, disruptionsAllowed: 0 };
  return {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name, namespace, generation: 1 },
    spec: { minAvailable: 1, selector: { matchLabels: { app } }, ...spec },
    status: { observedGeneration: 1, ...counts, ...status },
  };
}
