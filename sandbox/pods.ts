import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { injectBundle } from '../src/controllers/certificates/ca-bundle.ts';
import type { ControlPlane } from './control-plane.ts';
import { Poolguard } from './poolguard.ts';
import { LOOPBACK } from './processes.ts';
import { find, locate, type ApiObject } from './store.ts';

const DEPLOYMENT = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'poolguard', namespace: 'poolguard' },
};

interface Deployment extends ApiObject {
  spec: { replicas: number; template: { spec: { containers: [{ args: string[] }] } } };
}

/**
 * Stands in for the kubelet, the Service network and OpenShift's service CA, so that poolguard's
 * manifests work unchanged. Each pod is a local process with the ServiceAccount's token.
 */
export class Pods {
  #running: Poolguard[] = [];
  #spec = '';

  constructor(private readonly plane: ControlPlane) {}

  /** The API server's flags for sending what is meant for a Service to these pods, and nowhere else. */
  async route(): Promise<Record<string, string>> {
    const udsName = this.plane.path('services.sock');
    const proxy = createServer().on('connect', (_request, caller) => {
      const [pod] = this.#running;
      if (!pod) caller.destroy();
      else {
        caller.write('HTTP/1.1 200 OK\r\n\r\n');
        pipeline(caller, connect(pod.port, LOOPBACK).setNoDelay(), caller, () => undefined);
      }
    });
    await once(proxy.listen(udsName), 'listening');
    const connection = { proxyProtocol: 'HTTPConnect', transport: { uds: { udsName } } };
    const selector = {
      apiVersion: 'apiserver.k8s.io/v1beta1',
      kind: 'EgressSelectorConfiguration',
      egressSelections: [{ name: 'cluster', connection }],
    };
    return {
      'egress-selector-config-file': this.plane.write('egress.json', JSON.stringify(selector)),
    };
  }

  /** Follows the Deployment for as long as this process runs. */
  async run(): Promise<never> {
    for (;;) {
      await this.sync().catch((error: unknown) => console.error(String(error)));
      await sleep(500);
    }
  }

  async sync(): Promise<void> {
    const { api, authority } = this.plane;
    const deployment = (await find(api, DEPLOYMENT)) as Deployment | undefined;
    const [, ...args] = deployment?.spec.template.spec.containers[0].args ?? [];
    const mounts = args.some((arg) => arg.startsWith('--cert-dir'));
    if (mounts) {
      for (const kind of ['validating', 'mutating'] as const) {
        await injectBundle(api, kind, authority.cert);
      }
    }
    const spec = JSON.stringify([deployment?.metadata.uid, deployment?.metadata.generation]);
    if (spec === this.#spec) return;

    const replicas = deployment?.spec.replicas ?? 0;
    const old = this.#running;
    const flags = [...args, ...(mounts ? ['--cert-dir', this.plane.certDir] : [])];
    this.#running = await Promise.all(Array.from({ length: replicas }, () => this.#start(flags)));
    await Promise.all(old.map((pod) => pod.stop('SIGTERM')));
    this.#spec = spec;
    if (!deployment) return;
    const ready = {
      replicas,
      updatedReplicas: replicas,
      readyReplicas: replicas,
      availableReplicas: replicas,
    };
    const status = { ...ready, observedGeneration: deployment.metadata.generation };
    await api.json(`${locate(DEPLOYMENT)}/status`, { method: 'PATCH', body: { status } });
  }

  async #start(flags: readonly string[]): Promise<Poolguard> {
    const request = ['create', 'token', 'poolguard', '-n', 'poolguard', '--duration=24h'];
    const { stdout: token } = await this.plane.client('kubectl', request);
    const local = ['--port=0', '--metrics-port=0', '--drain-seconds=0'];
    return Poolguard.start([...flags, ...local], {
      KUBECONFIG: this.plane.writeKubeconfig({ token }),
    });
  }
}
