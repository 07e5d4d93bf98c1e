import { afterAll, beforeAll, expect } from 'vitest';
import { requireProgram } from '../../sandbox/binaries.ts';
import { run } from '../../sandbox/processes.ts';
import { LOOPBACK_SERVICE } from '../../sandbox/webhooks.ts';
import { expectOk } from './cluster.ts';
import { Endpoints } from './endpoints.ts';
import { parseAll } from './upstream.ts';

export function helmTemplate(...flags) {
  return run(requireProgram('helm'), [
    'template',
    'poolguard',
    'deploy/chart',
    '--kube-version=1.34.0',
    ...flags,
  ]);
}

export async function render(values = {}, ...flags) {
  const settings = Object.entries(values).map(
    ([key, value]) => `--set-json=${key}=${JSON.stringify(value)}`,
  );
  return parseAll(expectOk(await helmTemplate(...settings, ...flags)).stdout);
}

export const ofKind = (objects, kind) => objects.find((object) => object.kind === kind);

/** Applies shipped manifests, with only the Service and the entries' port led to loopback. */
export function useInstall(cluster) {
  const install = {
    endpoints: undefined,

    redirect(object) {
      if (object.kind === 'Service') return { ...object, spec: LOOPBACK_SERVICE.spec };
      const copy = structuredClone(object);
      for (const entry of copy.webhooks ?? []) {
        entry.clientConfig.service.port = install.endpoints.port;
      }
      return copy;
    },

    async apply(objects) {
      install.objects = objects;
      return expectOk(
        await cluster.apply({
          apiVersion: 'v1',
          kind: 'List',
          items: objects.map(install.redirect),
        }),
      );
    },

    async kubeconfigOf(account = 'poolguard', namespace = 'poolguard', port) {
      const token = expectOk(
        await cluster.kubectl('create', 'token', account, '-n', namespace),
      ).stdout;
      return cluster.plane.writeKubeconfig({ token }, port);
    },

    /** Runs a replica as its pod would: the Deployment's arguments and the ServiceAccount's token. */
    async replica(...flags) {
      const [command, ...args] = ofKind(install.objects, 'Deployment').spec.template.spec
        .containers[0].args;
      expect(command).toBe('serve');
      const ports = ['--port=0', '--metrics-port=0'];
      const replica = await cluster.serve([...args, ...ports, ...flags], {
        KUBECONFIG: await install.kubeconfigOf(),
      });
      install.endpoints.replicas.push(replica);
      return replica;
    },

    async stopAll() {
      await Promise.all(install.endpoints.replicas.splice(0).map((replica) => replica.stop()));
    },
  };
  beforeAll(async () => {
    install.endpoints = await Endpoints.start();
  });
  afterAll(() => install.endpoints?.stop());
  return install;
}
