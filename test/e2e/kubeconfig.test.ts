import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { join } from 'node:path';
import forge from 'node-forge';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { requireProgram } from '../../sandbox/binaries.ts';
import { reservePort } from '../../sandbox/ports.ts';
import { Daemon, LOOPBACK, run } from '../../sandbox/processes.ts';
import {
  issueAuthority,
  issueServing,
  validFor,
} from '../../src/controllers/certificates/issue.ts';
import { ApiClient, describeFailure } from '../../src/kube/client/api-client.ts';
import { loadKubeConfig } from '../../src/kube/client/kubeconfig.ts';
import {
  describeLiveWith,
  expectOk,
  expectOneLineFailure,
  poolguard,
  useCluster,
} from '../support/cluster.ts';
import { scratch } from '../support/scratch.ts';

describeLiveWith('kubectl')('poolguard connects wherever kubectl does', () => {
  const cluster = useCluster({ definitions: () => [] });
  beforeAll(() => cluster.create({ apiVersion: 'v1', kind: 'Node', metadata: { name: 'a' } }));

  /** The admin's kubeconfig with some parts replaced, in a folder with these other files. */
  function kubeconfig({ server = {}, user, edit = () => undefined, files = {} }) {
    const config = JSON.parse(readFileSync(cluster.plane.kubeconfig, 'utf8'));
    Object.assign(config.clusters[0].cluster, server);
    if (user) config.users[0].user = user;
    edit(config);
    const folder = scratch({ config: JSON.stringify(config), ...files });
    for (const name of Object.keys(files)) chmodSync(join(folder, name), 0o700);
    return { KUBECONFIG: join(folder, 'config'), HOME: folder, PATH: process.env.PATH };
  }

  const kubectl = (env) =>
    run(requireProgram('kubectl'), ['get', '--raw', '/api/v1/nodes'], { env });
  const both = (env) => Promise.all([kubectl(env), poolguard(['audit', '-o', 'json'], { env })]);

  async function expectBothConnect(env) {
    const [, ours] = (await both(env)).map(expectOk);
    expect(ours.stdout).not.toContain('403');
  }

  async function listen(server) {
    await once(server.listen(0, LOOPBACK), 'listening');
    onTestFinished(() => void server.close().closeAllConnections());
    return server.address().port;
  }

  /** Passes requests on to the API server, as a load balancer or `kubectl proxy` would. */
  function forward(request, response) {
    const { port, authority, adminToken } = cluster.plane;
    const headers = { accept: request.headers.accept ?? '', authorization: `Bearer ${adminToken}` };
    const options = { host: LOOPBACK, port, path: request.url, ca: authority.cert, headers };
    https.get(options, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
  }

  const noAuthority = { 'certificate-authority-data': undefined };

  test('with a CA in SSL_CERT_FILE or SSL_CERT_DIR, and not without', async () => {
    const files = { 'certs/ca.pem': cluster.plane.authority.cert };
    const env = kubeconfig({ server: noAuthority, files });
    await expectBothConnect({ ...env, SSL_CERT_FILE: join(env.HOME, 'certs/ca.pem') });
    await expectBothConnect({ ...env, SSL_CERT_DIR: join(env.HOME, 'certs') });
    const [theirs, ours] = await both(env);
    expect(theirs.stderr).toContain('unknown authority');
    expectOneLineFailure(ours, 'UNABLE_TO_GET_ISSUER_CERT');
  });

  test('with an intermediate as the authority, directly and through a proxy', async () => {
    const [root, middle] = await Promise.all([1, 2].map(() => issueAuthority(validFor(1))));
    const intermediate = forge.pki.certificateFromPem(middle.cert);
    intermediate.setIssuer(forge.pki.certificateFromPem(root.cert).subject.attributes);
    intermediate.sign(forge.pki.privateKeyFromPem(root.key), forge.md.sha256.create());
    const serving = await issueServing(middle, [LOOPBACK], validFor(1));
    const front = https.createServer(serving, forward);
    const tunnel = http.createServer().on('connect', (_request, socket) => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n', () => front.emit('connection', socket));
    });
    const server = {
      server: `https://${LOOPBACK}:${await listen(front)}`,
      'certificate-authority-data': btoa(forge.pki.certificateToPem(intermediate)),
    };
    await expectBothConnect(kubeconfig({ server }));
    const proxy = `http://${LOOPBACK}:${await listen(tunnel)}`;
    await expectBothConnect(kubeconfig({ server: { ...server, 'proxy-url': proxy } }));
  });

  test('with unfinished entries elsewhere in the kubeconfig', async () => {
    const edit = ({ contexts, clusters, users }) => {
      contexts.push({ name: 'half', context: { cluster: '', user: '' } }, { name: 'bare' });
      clusters.push({ name: 'half', cluster: { server: '' } });
      users.push({ name: 'half', user: {} });
    };
    const env = kubeconfig({ edit });
    await expectBothConnect(env);
    const chosen = await poolguard(['audit', '--context', 'half'], { env });
    expectOneLineFailure(chosen, 'no cluster for context "half"');
  });

  test('as another user, with groups, a uid and extras', async () => {
    const user = {
      token: cluster.plane.adminToken,
      as: 'jo',
      'as-uid': '7',
      'as-groups': ['ops', 'system:masters'],
      'as-user-extra': { 'example.com/scope': ['a', 'b'] },
    };
    const env = kubeconfig({ user });
    await expectBothConnect(env);
    const api = new ApiClient(loadKubeConfig({}, env));
    onTestFinished(() => api.close());
    const ours = await api.json('/apis/authentication.k8s.io/v1/selfsubjectreviews', {
      method: 'POST',
      body: {},
    });
    const theirs = await run(requireProgram('kubectl'), ['auth', 'whoami', '-o', 'json'], { env });
    expect(ours.status.userInfo).toEqual(JSON.parse(theirs.stdout).status.userInfo);
    expect(ours.status.userInfo.groups).toContain('ops');
  });

  test('through kubectl proxy', async () => {
    const port = await reservePort();
    const proxy = new Daemon(
      requireProgram('kubectl'),
      ['proxy', `--port=${port}`],
      kubeconfig({}),
    );
    onTestFinished(() => proxy.stop());
    await proxy.until('it listens', () => proxy.output.includes('Starting to serve'));
    const server = { ...noAuthority, server: `http://${LOOPBACK}:${port}` };
    await expectBothConnect(kubeconfig({ server, edit: (config) => (config.users = []) }));
  });

  test('and sends no token over plain HTTP', async () => {
    const tokens = new Set();
    const plain = http.createServer(forward);
    plain.on('request', ({ headers }) => tokens.add(headers.authorization));
    const server = { ...noAuthority, server: `http://${LOOPBACK}:${await listen(plain)}` };
    await expectBothConnect(kubeconfig({ server }));
    expect([...tokens]).toEqual([undefined]);
  });

  const apiVersion = 'client.authentication.k8s.io/v1';

  /** Each run of the plugin adds what it was told to the file `runs`. */
  function withPlugin(script, status = { token: cluster.plane.adminToken }) {
    const credential = JSON.stringify({ apiVersion, kind: 'ExecCredential', status });
    const login = `#!/bin/sh\necho "$KUBERNETES_EXEC_INFO" >> "\${0%/*}/../runs"\n${script}\necho '${credential}'\n`;
    const exec = { apiVersion, command: './bin/login', interactiveMode: 'IfAvailable' };
    const extension = { name: 'client.authentication.k8s.io/exec', extension: { audience: 'a' } };
    const env = kubeconfig({
      server: { extensions: [extension] },
      user: { exec: { ...exec, provideClusterInfo: true, env: [{ name: 'REALM', value: 'ops' }] } },
      files: { 'bin/login': login },
    });
    const runs = () => readFileSync(join(env.HOME, 'runs'), 'utf8').match(/.+/g);
    return { env, runs };
  }

  test('with a plugin at a relative path that prompts, takes 11 s and runs once', async () => {
    const { env, runs } = withPlugin('echo "Log in to $REALM in your browser" >&2; sleep 11');
    for (const ran of await both(env)) {
      expect(expectOk(ran).stderr).toContain('Log in to ops in your browser');
    }
    const [first, ...rest] = runs().map((line) => JSON.parse(line));
    expect(first.spec.cluster.config).toEqual({ audience: 'a' });
    expect(rest).toEqual([first]);
  });

  test.each([
    ['is good', {}, 1],
    ['has expired', { expirationTimestamp: '2020-01-01T00:00:00Z' }, 2],
    ['was refused', { token: 'revoked' }, 2],
  ])('clients share a credential, and when it %s', async (_how, status, times) => {
    const { env, runs } = withPlugin('', { token: cluster.plane.adminToken, ...status });
    const api = new ApiClient(loadKubeConfig({}, env));
    const clients = [api, api.withOwnConnections(1), api.withOwnConnections(1)];
    onTestFinished(() => clients.forEach((client) => client.close()));
    const round = () => Promise.allSettled(clients.map((client) => client.json('/api')));
    await round();
    await round();
    expect(runs()).toHaveLength(times);
  });

  test.each([
    ['exit 3', 'it ended with status 3'],
    ['echo hunter2; exit', 'its output has an unexpected shape'],
    ['echo {}; exit', 'it gave no credential'],
  ])('a plugin that does "%s" gets one line', async (script, says) => {
    const [theirs, ours] = await both(withPlugin(script).env);
    expect(theirs.status).toBe(1);
    expectOneLineFailure(ours, says);
    expect(ours.stderr).not.toContain('hunter2');
  });

  test('a plugin that is not installed is named, with its hint', async () => {
    const exec = { apiVersion, command: './absent', installHint: 'Ask the platform team.' };
    const ran = await poolguard(['audit'], { env: kubeconfig({ user: { exec } }) });
    expectOneLineFailure(ran, 'absent" failed: it was not found. Ask the platform team.');
  });

  test('a request that waits for a connection ends with its signal', async () => {
    const api = cluster.plane.api.withOwnConnections(1);
    onTestFinished(() => api.close());
    const watch = await api.stream('/api/v1/nodes?watch=true', {
      signal: new AbortController().signal,
    });
    const queued = api.json('/api', { signal: AbortSignal.timeout(50) });
    expect(await queued.catch(describeFailure)).toBe('the API server did not answer in time');
    watch.destroy();
    expect(await api.json('/api')).toMatchObject({ kind: 'APIVersions' });
  });
});
