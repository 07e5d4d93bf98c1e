import { generateKeyPair, randomBytes } from 'node:crypto';
import { isIP } from 'node:net';
import { promisify } from 'node:util';
import { DAY_MS } from '../../kube/time.ts';
import type { KeyPair } from './key-pair.ts';

interface Validity {
  readonly from: Date;
  readonly until: Date;
}

const CLOCK_SKEW_MS = 60 * 60_000;
// RFC 5280's numbers for the kinds of alternative name.
const DNS_NAME = 2;
const IP_ADDRESS = 7;

export function validFor(days: number, now = new Date()): Validity {
  const time = now.getTime();
  return { from: new Date(time - CLOCK_SKEW_MS), until: new Date(time + days * DAY_MS) };
}

/** The names under which the API server reaches the Service. */
export function serviceNames(namespace: string): string[] {
  return [`poolguard.${namespace}.svc`, `poolguard.${namespace}.svc.cluster.local`];
}

export function issueAuthority(validity: Validity): Promise<KeyPair> {
  // Two authorities share a bundle during a rotation, so each needs a name of its own.
  return issue(`poolguard-ca-${randomBytes(4).toString('hex')}`, validity, [
    { name: 'basicConstraints', critical: true, cA: true, pathLenConstraint: 0 },
    { name: 'keyUsage', critical: true, keyCertSign: true },
  ]);
}

export function issueServing(
  authority: KeyPair,
  hosts: readonly string[],
  validity: Validity,
): Promise<KeyPair> {
  const altNames = hosts.map((host) =>
    isIP(host) ? { type: IP_ADDRESS, ip: host } : { type: DNS_NAME, value: host },
  );
  const extensions = [
    { name: 'basicConstraints', critical: true, cA: false },
    { name: 'keyUsage', critical: true, digitalSignature: true, keyEncipherment: true },
    { name: 'extKeyUsage', serverAuth: true },
    { name: 'subjectAltName', altNames },
  ];
  return issue('poolguard', validity, extensions, authority);
}

async function issue(
  commonName: string,
  { from, until }: Validity,
  extensions: object[],
  authority?: KeyPair,
): Promise<KeyPair> {
  // Node makes the key off the event loop; forge only lays out the certificate and signs it.
  const { publicKey, privateKey } = await promisify(generateKeyPair)('rsa', {
    modulusLength: 2048,
    publicKeyEncoding: { type: 'spki', format: 'pem' },
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
  });
  // Loaded here, since most replicas never issue anything.
  const { pki, md } = (await import('node-forge')).default;
  const subject = [{ name: 'commonName', value: commonName }];
  const certificate = pki.createCertificate();
  certificate.publicKey = pki.publicKeyFromPem(publicKey);
  // Go refuses a serial number that is negative or starts with a zero byte.
  certificate.serialNumber = `01${randomBytes(15).toString('hex')}`;
  certificate.validity = { notBefore: from, notAfter: until };
  certificate.setSubject(subject);
  certificate.setIssuer(
    authority ? pki.certificateFromPem(authority.cert).subject.attributes : subject,
  );
  certificate.setExtensions(extensions);
  certificate.sign(pki.privateKeyFromPem(authority?.key ?? privateKey), md.sha256.create());
  return { cert: pki.certificateToPem(certificate), key: privateKey };
}
