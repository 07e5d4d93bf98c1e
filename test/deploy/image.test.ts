import { chmodSync, copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BUNDLE } from '../../sandbox/poolguard.ts';
import { reservePort } from '../../sandbox/ports.ts';
import { Daemon } from '../../sandbox/processes.ts';
import { issueAuthority, validFor } from '../../src/controllers/certificates/issue.ts';
import { scratch } from '../support/scratch.ts';

const containerfile = readFileSync('Containerfile', 'utf8');
const instruction = (name) => new RegExp(`^${name} (.*)`, 'm').exec(containerfile)?.[1] ?? '';
/** From the range that OpenShift gives a namespace. It has no entry in /etc/passwd. */
const ARBITRARY_UID = 1_000_680_000;

test('the base image has a fully qualified name, which Podman and OpenShift builds need', () => {
  expect(instruction('ARG')).toMatch(/^NODE_IMAGE=\w+(\.\w+)+\//);
});

test('the build context admits everything that the image copies from it', () => {
  const admitted = readFileSync('.dockerignore', 'utf8').split('\n');
  const copied = [...containerfile.matchAll(/^COPY (?!--from)(.*) \S+$/gm)];
  for (const source of copied.flatMap(([, sources]) => sources.split(' '))) {
    expect(admitted).toContain(`!${source}`);
  }
});

test('the image gets everything that the build writes: the bundle, the notices and the SBOM', () => {
  const copied = [...containerfile.matchAll(/^COPY --from=build \S+\/dist\/(\S+)/gm)];
  expect(copied.map(([, name]) => name).sort()).toEqual(readdirSync('dist').sort());
});

// Only root can become another user.
test.skipIf(process.getuid() !== 0)(
  'the entrypoint serves as an arbitrary UID that can write nowhere',
  async () => {
    const { cert, key } = await issueAuthority(validFor(1));
    const root = scratch({
      'tls.crt': cert,
      'tls.key': key,
      kubeconfig: {
        clusters: [{ name: 'a', cluster: { server: `https://127.0.0.1:${await reservePort()}` } }],
        users: [{ name: 'a', user: { token: 'a' } }],
        contexts: [{ name: 'a', context: { cluster: 'a', user: 'a' } }],
        'current-context': 'a',
      },
    });
    copyFileSync(BUNDLE, join(root, 'poolguard.cjs'));
    copyFileSync(process.execPath, join(root, 'node'));
    // A Node in a home folder has its libraries and OpenSSL settings where this UID cannot go.
    for (const library of process.report.getReport().sharedObjects.filter(isAbsolute)) {
      copyFileSync(library, join(root, basename(library)));
    }
    chmodSync(root, 0o555);

    const [node, ...args] = [instruction('ENTRYPOINT'), instruction('CMD')]
      .flatMap((list) => JSON.parse(list))
      .map((argument) => argument.replace('/opt/poolguard', root));
    const metricsPort = await reservePort();
    const server = new Daemon(
      '/usr/bin/setpriv',
      [
        ...[`--reuid=${ARBITRARY_UID}`, `--regid=${ARBITRARY_UID}`, '--clear-groups'],
        // Node then refuses every write, also to /tmp, as a read-only root file system does.
        ...[join(root, node), permissionFlag(), '--allow-fs-read=*', ...args],
        ...['--host=127.0.0.1', '--port=0', `--metrics-port=${metricsPort}`, '--drain-seconds=0'],
        ...[`--cert-dir=${root}`, `--kubeconfig=${join(root, 'kubeconfig')}`],
      ],
      {
        ...Object.fromEntries(new URLSearchParams(instruction('ENV').replaceAll(' ', '&'))),
        HOME: '/',
        LD_LIBRARY_PATH: root,
        OPENSSL_CONF: '/dev/null',
      },
    );
    onTestFinished(() => server.stop());

    const get = (path) => fetch(`http://127.0.0.1:${metricsPort}${path}`);
    await server.until('it is ready', async () => (await get('/readyz')).ok);
    expect(readFileSync(`/proc/${server.child.pid}/status`, 'utf8')).toContain(
      `Uid:\t${ARBITRARY_UID}`,
    );
    expect(await (await get('/metrics')).text()).toContain('poolguard_decisions_total');
    expect(await server.stop('SIGTERM')).toBe(0);
  },
);

function permissionFlag() {
  return process.allowedNodeEnvironmentFlags.has('--permission')
    ? '--permission'
    : '--experimental-permission';
}
