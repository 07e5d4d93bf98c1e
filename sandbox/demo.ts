import { parseArgs } from 'node:util';
import { colour } from '../src/cli/terminal.ts';
import { readObject } from '../src/kube/object.ts';
import { loadManifests } from '../src/view/files/manifests.ts';
import { messageOf } from '../src/text/escape.ts';
import { CONTROL_PLANE, howToGet, installPrograms, requireProgram } from './binaries.ts';
import { ControlPlane } from './control-plane.ts';
import { installCrds } from './crds.ts';
import { BUNDLE, Poolguard } from './poolguard.ts';
import { run, type Ran } from './processes.ts';
import { create, ensureNamespace } from './store.ts';
import { registerWebhook } from './webhooks.ts';

const CLUSTER = 'examples/cluster.yaml';
const IN_USE = 'rendered-worker-4577d3da';
const UNUSED = 'rendered-worker-09c2e1b8';
const KUBELET_EDIT = 'examples/manifests/kubelet-edit.yaml';
const BAD_CONFIG = 'examples/manifests/bad-machineconfig.yaml';

/** Each scene, with the kubectl command that plays it and the `check` arguments that stand in. */
const SCENES = [
  {
    title: 'A rendered config that nodes still run cannot be deleted',
    kubectl: `delete mc ${IN_USE}`,
    check: '--delete -f examples/manifests/config-in-use.yaml',
  },
  {
    title: 'One that nothing needs can',
    kubectl: `delete mc ${UNUSED}`,
    check: '--delete -f examples/manifests/config-unused.yaml',
  },
  {
    title: 'An edit that would hit an immutable mirror is refused',
    kubectl: `replace -f ${KUBELET_EDIT}`,
    check: `-f ${KUBELET_EDIT}`,
  },
  {
    title: 'So is a MachineConfig that would fail on the node',
    kubectl: `apply -f ${BAD_CONFIG}`,
    check: `-f ${BAD_CONFIG}`,
  },
];

function heading(text: string): void {
  console.log(`\n${colour.bold(`# ${text}`)}`);
}

async function show(command: string, running: Promise<Ran>): Promise<void> {
  const { stdout, stderr } = await running;
  console.log(`${colour.cyan(`$ ${command}`)}\n${(stderr + stdout).trimEnd()}`);
}

async function withoutControlPlane(): Promise<void> {
  for (const { title, check } of SCENES) {
    const command = `check ${check} --from ${CLUSTER}`;
    heading(title);
    await show(`poolguard ${command}`, run(process.execPath, [BUNDLE, ...command.split(' ')]));
  }
}

async function withControlPlane(plane: ControlPlane, keep: boolean): Promise<void> {
  await installCrds(plane.api);
  for (const { document } of (await loadManifests([CLUSTER], [])).manifests) {
    const object = readObject(document);
    if (object.metadata.namespace) await ensureNamespace(plane.api, object.metadata.namespace);
    const { name, namespace, labels, annotations } = object.metadata;
    await create(plane.api, { ...object, metadata: { name, namespace, labels, annotations } });
  }
  const kubectl = (command: string): Promise<void> =>
    show(`kubectl ${command}`, plane.client('kubectl', command.split(' ')));
  const guard = async (mode: string): Promise<void> => {
    const server = await Poolguard.start([
      '--mode',
      mode,
      '--kubeconfig',
      plane.kubeconfig,
      '--cert-dir',
      plane.certDir,
    ]);
    await registerWebhook(plane, server.port);
  };

  await guard('enforce');
  for (const scene of SCENES) {
    heading(scene.title);
    await kubectl(scene.kubectl);
  }
  heading('An annotation overrides a rule, on the record');
  await kubectl(`annotate mc ${IN_USE} poolguard.dev/allow=rendered-config-in-use`);
  await kubectl(`delete mc ${IN_USE} --dry-run=server`);
  await kubectl(`annotate mc ${IN_USE} poolguard.dev/allow-`);

  heading('With --mode audit nothing is refused');
  await guard('audit');
  await kubectl(`delete mc ${IN_USE} --dry-run=server`);
  if (!keep) return;

  await guard('enforce');
  heading('It is enforcing again, and runs until Ctrl-C. In another terminal:');
  console.log(
    `export KUBECONFIG=${plane.kubeconfig}\n${requireProgram('kubectl')} get nodes,mcp,mc,nodepools -A`,
  );
  await new Promise(() => undefined);
}

async function main(): Promise<void> {
  const { keep } = parseArgs({ options: { keep: { type: 'boolean', default: false } } }).values;
  const missing = installPrograms(CONTROL_PLANE);
  if (missing.length > 0) {
    console.log(
      `No API server can be started. ${howToGet(missing)}\nHere are the same verdicts from poolguard check.`,
    );
    await withoutControlPlane();
    return;
  }
  console.log(`Starting etcd, kube-apiserver and poolguard on loopback, with ${CLUSTER} …`);
  await withControlPlane(await ControlPlane.start(), keep);
}

// Exiting is what ends the servers and removes their folder.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(130));
await main().catch((error: unknown) => {
  console.error(`demo: ${messageOf(error)}`);
  process.exit(2);
});
process.exit(0);
