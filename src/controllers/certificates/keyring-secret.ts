import type { StringMap } from '../../kube/shape.ts';
import { canonicalPem, type KeyPair } from './key-pair.ts';
import type { Keyring } from './rotation.ts';

// These keys are a stored format: every later release has to read them.

export function decodeKeyring(data: StringMap): Partial<Keyring> {
  const entry = (key: string): string | undefined =>
    data[key] ? Buffer.from(data[key], 'base64').toString() : undefined;
  const pair = (name: string): KeyPair | undefined => {
    const [cert, key] = [entry(`${name}.crt`), entry(`${name}.key`)];
    return cert && key ? { cert, key } : undefined;
  };
  return {
    authority: pair('ca'),
    serving: pair('tls'),
    next: pair('next-ca'),
    previous: entry('previous-ca.crt'),
  };
}

/** The keys that should hold a certificate, and hold something else. */
export function unparsableKeys(data: StringMap): string[] {
  return ['ca.crt', 'tls.crt', 'next-ca.crt', 'previous-ca.crt'].filter(
    (key) => data[key] && !canonicalPem(Buffer.from(data[key], 'base64').toString()),
  );
}

/** As a merge patch of `data`, in which null removes a key. */
export function encodeKeyring(keyring: Keyring): Record<string, string | null> {
  const { authority, serving, next, previous } = keyring;
  const encode = (pem?: string): string | null =>
    pem ? Buffer.from(pem).toString('base64') : null;
  return {
    'ca.crt': encode(authority.cert),
    'ca.key': encode(authority.key),
    'tls.crt': encode(serving.cert),
    'tls.key': encode(serving.key),
    'next-ca.crt': encode(next?.cert),
    'next-ca.key': encode(next?.key),
    'previous-ca.crt': encode(previous),
  };
}
