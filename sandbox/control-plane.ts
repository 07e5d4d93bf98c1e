import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ApiClient } from '../src/kube/client/api-client.ts';
import { loadKubeConfig } from '../src/kube/client/kubeconfig.ts';
import {
  issueAuthority,
  issueServing,
  serviceNames,
  validFor,
} from '../src/controllers/certificates/issue.ts';
import type { KeyPair } from '../src/controllers/certificates/key-pair.ts';
import { requireProgram, type Program } from './binaries.ts';
import { reservePort } from './ports.ts';
import { Daemon, LOOPBACK, run, type Ran } from './processes.ts';

const AUDIT_POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  omitStages: ['RequestReceived'],
  rules: [{ level: 'Metadata', verbs: ['delete', 'deletecollection'] }],
};

/** A real etcd and kube-apiserver on loopback, with all their files in one temporary folder. */
export class ControlPlane {
  readonly folder = mkdtempSync(join(tmpdir(), 'poolguard-'));
  /** Holds a pair that is good for the API server and for the poolguard Service alike. */
  readonly certDir = this.path('certs');
  readonly kubeconfig: string;
  readonly api: ApiClient;
  readonly #daemons: Daemon[] = [];
  readonly #removeFolder = (): void =>
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  #apiServer: Daemon | undefined;

  private constructor(
    readonly port: number,
    readonly etcdUrl: string,
    readonly authority: KeyPair,
    readonly serving: KeyPair,
    readonly adminToken = randomUUID(),
  ) {
    process.on('exit', this.#removeFolder);
    mkdirSync(this.certDir);
    this.write('certs/tls.crt', serving.cert);
    this.write('certs/tls.key', serving.key);
    this.kubeconfig = this.writeKubeconfig({ token: adminToken }, port, 'kubeconfig');
    this.api = new ApiClient(loadKubeConfig({ kubeconfig: this.kubeconfig }));
  }

  static async start(): Promise<ControlPlane> {
    const plane = await ControlPlane.startEtcd();
    await plane.startApiServer().catch(async (error: unknown) => {
      await plane.stop();
      throw error;
    });
    return plane;
  }

  static async startEtcd(): Promise<ControlPlane> {
    const authority = await issueAuthority(validFor(30));
    const hosts = [LOOPBACK, 'localhost', ...serviceNames('poolguard')];
    const serving = await issueServing(authority, hosts, validFor(30));
    const etcdUrl = `http://${LOOPBACK}:${await reservePort()}`;
    const plane = new ControlPlane(await reservePort(), etcdUrl, authority, serving);
    const peerUrl = `http://${LOOPBACK}:${await reservePort()}`;
    plane.#spawn('etcd', {
      'data-dir': plane.path('etcd'),
      'listen-client-urls': etcdUrl,
      'advertise-client-urls': etcdUrl,
      'listen-peer-urls': peerUrl,
      'initial-advertise-peer-urls': peerUrl,
      'initial-cluster': `default=${peerUrl}`,
      'unsafe-no-fsync': true,
    });
    return plane;
  }

  async startApiServer(extraFlags: Record<string, string | boolean> = {}): Promise<void> {
    const key = this.path('certs/tls.key');
    this.#apiServer = this.#spawn('kube-apiserver', {
      'etcd-servers': this.etcdUrl,
      'bind-address': LOOPBACK,
      'advertise-address': LOOPBACK,
      'secure-port': String(this.port),
      'endpoint-reconciler-type': 'none',
      'service-cluster-ip-range': '10.0.0.0/24',
      'tls-cert-file': this.path('certs/tls.crt'),
      'tls-private-key-file': key,
      'token-auth-file': this.write(
        'tokens.csv',
        `${this.adminToken},admin,admin,system:masters\n`,
      ),
      'authorization-mode': 'RBAC',
      'service-account-issuer': 'poolguard-sandbox',
      'service-account-key-file': key,
      'service-account-signing-key-file': key,
      'audit-policy-file': this.write('audit-policy.json', JSON.stringify(AUDIT_POLICY)),
      'audit-log-path': this.path('audit.log'),
      ...extraFlags,
    });
    await this.#apiServer.until('the API server is ready', async () =>
      (await this.api.stream('/readyz')).resume(),
    );
  }

  async stopApiServer(): Promise<void> {
    await this.#apiServer?.stop();
  }

  /** The garbage collector and the namespace controller, each under its real service account. */
  startControllers(): void {
    this.#spawn('kube-controller-manager', {
      kubeconfig: this.kubeconfig,
      controllers: 'garbagecollector,namespace',
      'use-service-account-credentials': true,
      'leader-elect': false,
      'secure-port': '0',
    });
  }

  /** Runs a client with this cluster's kubeconfig, and a home of its own for its caches. */
  client(program: Program, args: readonly string[], input?: string): Promise<Ran> {
    const env = { PATH: process.env.PATH, HOME: this.folder, KUBECONFIG: this.kubeconfig };
    return run(requireProgram(program), args, { env, input });
  }

  writeKubeconfig(user: object, port = this.port, name = `kubeconfig-${randomUUID()}`): string {
    const cluster = {
      server: `https://${LOOPBACK}:${port}`,
      'certificate-authority-data': Buffer.from(this.authority.cert).toString('base64'),
    };
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'sandbox', cluster }],
      users: [{ name: 'sandbox', user }],
      contexts: [{ name: 'sandbox', context: { cluster: 'sandbox', user: 'sandbox' } }],
      'current-context': 'sandbox',
    };
    return this.write(name, JSON.stringify(config));
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  write(name: string, content: string): string {
    writeFileSync(this.path(name), content, { mode: 0o600 });
    return this.path(name);
  }

  async stop(): Promise<void> {
    this.api.close();
    await Promise.all(this.#daemons.map((daemon) => daemon.stop()));
    process.off('exit', this.#removeFolder);
    this.#removeFolder();
  }

  #spawn(program: Program, flags: Record<string, string | boolean>): Daemon {
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${String(value)}`);
    // An empty environment, so that no proxy setting takes loopback traffic elsewhere.
    const daemon = new Daemon(requireProgram(program), args, {});
    this.#daemons.push(daemon);
    return daemon;
  }
}
