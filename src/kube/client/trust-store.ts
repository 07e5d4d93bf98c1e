import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import tls from 'node:tls';

/** Where Debian, Red Hat, SUSE, and Alpine or macOS keep theirs. */
const BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

/** Node 22.15 and later can also read the stores of macOS and Windows. */
const { getCACertificates } = tls as { getCACertificates?: (store: 'system') => string[] };

/** The authorities that kubectl trusts when a kubeconfig names none, and Node's own, as PEM. */
export function systemAuthorities(env: NodeJS.ProcessEnv): string {
  const inFolders = (env.SSL_CERT_DIR ?? '')
    .split(delimiter)
    .flatMap((folder) => ifReadable(() => readdirSync(folder).map((name) => join(folder, name))));
  const files = [env.SSL_CERT_FILE || BUNDLES.find(existsSync), env.NODE_EXTRA_CA_CERTS];
  const certificates = [...files, ...inFolders].flatMap((file = '') =>
    ifReadable(() => readFileSync(file, 'latin1').match(CERTIFICATE) ?? []),
  );
  const all = [...tls.rootCertificates, ...(getCACertificates?.('system') ?? []), ...certificates];
  return [...new Set(all)].join('\n');
}

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** Go passes over what it cannot read, too. */
function ifReadable(read: () => string[]): string[] {
  try {
    return read();
  } catch {
    return [];
  }
}
