// OpenShift's own CRDs, manifests and dumps, where a copy lies beside the checkout.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { OPEN_CRDS, openCrd } from '../../sandbox/crds.ts';
import { machineConfigNodes } from '../../src/kinds/machine-config-nodes.ts';
import { machineOSBuilds } from '../../src/kinds/machine-os-builds.ts';
import { parseDocument, splitDocuments } from '../../src/kube/yaml.ts';

export const UPSTREAM = resolve(process.env.POOLGUARD_TEST_UPSTREAM ?? '../shared/upstream');
export const hasUpstream = existsSync(UPSTREAM);

export function parseAll(text) {
  return [...splitDocuments(text)].map((chunk) => parseDocument(chunk)).filter(Boolean);
}

/** Each file's name, with the last object in it. */
export function upstreamFiles(folder) {
  if (!hasUpstream) return [];
  const path = join(UPSTREAM, folder);
  return readdirSync(path).map((name) => [
    name,
    parseAll(readFileSync(join(path, name), 'utf8')).at(-1),
  ]);
}

/** With `v1alpha1`, builds and MachineConfigNodes are served as 4.18 serves them. */
export function crds(version = 'v1') {
  const current = hasUpstream ? upstreamFiles('crds').map(([, crd]) => crd) : OPEN_CRDS;
  const older = hasUpstream
    ? upstreamFiles('crds-4.18').map(([, crd]) => crd)
    : [machineOSBuilds, machineConfigNodes].map((kind) => openCrd(kind, 'v1alpha1'));
  const all = version === 'v1' ? current : [...current, ...older];
  return [...new Map(all.map((crd) => [crd.metadata.name, crd])).values()];
}
