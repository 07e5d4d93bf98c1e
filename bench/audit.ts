import { ControlPlane } from '../sandbox/control-plane.ts';
import { installCrds } from '../sandbox/crds.ts';
import { create, ensureNamespace, inParallel, type ApiObject } from '../sandbox/store.ts';
import { Annotation } from '../src/mco/names.ts';
import { record, timeCommand } from './measure.ts';
import { node, pool, rendered } from './objects.ts';

const [OLD, NEW] = ['rendered-worker-old', 'rendered-worker-new'];
const [PODS_A_NODE, DRAINING] = [25, 20];
const NAMESPACE = 'shop';

/** Audits a live cluster in which 20 drains are blocked, each by a budget of its own. */
export async function benchAudit(nodes = 2000): Promise<void> {
  const plane = await ControlPlane.start();
  const { api } = plane;
  await installCrds(api);
  await ensureNamespace(api, NAMESPACE);
  const account = { name: 'default', namespace: NAMESPACE };
  for (const manifest of [
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: account },
    rendered(OLD, 150),
    rendered(NEW, 150),
    updatingPool(),
  ]) {
    await create(api, manifest);
  }
  await inParallel(nodes, (index) =>
    create(api, index < DRAINING ? draining(index) : node(index, OLD)),
  );
  await inParallel(DRAINING, (index) => create(api, budget(index)));
  await inParallel(nodes * PODS_A_NODE, (index) => create(api, pod(index, index % nodes)), 32);

  const { stdout, seconds, peakMiB } = await timeCommand([
    'audit',
    '--kubeconfig',
    plane.kubeconfig,
  ]);
  await plane.stop();
  if (stdout.match(/may not be evicted/g)?.length !== DRAINING) {
    throw new Error(`the audit missed a blocked drain: ${stdout}`);
  }
  const size = `${nodes.toLocaleString('en')} Nodes and ${(nodes * PODS_A_NODE).toLocaleString('en')} pods`;
  record(
    `Live \`audit\`, ${size}, ${DRAINING} draining`,
    `${seconds.toFixed(1)} s, ${peakMiB.toFixed(0)} MiB`,
    '10 s, 400 MiB',
    seconds < 10 && peakMiB < 400,
  );
}

function updatingPool(): ApiObject {
  const lastTransitionTime = new Date(Date.now() - 5 * 3600_000).toISOString();
  return {
    ...pool(OLD),
    spec: {
      configuration: { name: NEW },
      maxUnavailable: DRAINING,
      nodeSelector: { matchLabels: { 'node-role.kubernetes.io/worker': '' } },
    },
    status: {
      configuration: { name: OLD },
      conditions: [{ type: 'Updating', status: 'True', lastTransitionTime }],
    },
  };
}

function draining(index: number): ApiObject {
  const settled = node(index, OLD);
  const annotations = {
    ...(settled.metadata.annotations as Record<string, string>),
    [Annotation.desiredConfig]: NEW,
    [Annotation.desiredDrain]: `drain-${NEW}`,
    [Annotation.state]: 'Working',
  };
  return {
    ...settled,
    metadata: { ...settled.metadata, annotations },
    spec: { unschedulable: true },
  };
}

function budget(index: number): ApiObject {
  return {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name: `app-${index}`, namespace: NAMESPACE },
    spec: { minAvailable: 1, selector: { matchLabels: { app: `app-${index}` } } },
    status: { observedGeneration: 1, expectedPods: 1, currentHealthy: 1, desiredHealthy: 1 },
  };
}

function pod(index: number, nodeIndex: number): ApiObject {
  const env = Array.from({ length: 30 }, (_, n) => ({
    name: `SETTING_${n}`,
    value: 'x'.repeat(40),
  }));
  const running = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: `app-${index}`, namespace: NAMESPACE, labels: { app: `app-${index}` } },
    spec: {
      nodeName: `worker-${nodeIndex}.compute.example`,
      containers: [{ name: 'main', image: 'registry.example/app:1', env }],
    },
    // A status takes a second request, so only the pods that the audit should read get one.
    status: nodeIndex < DRAINING ? running : undefined,
  };
}
