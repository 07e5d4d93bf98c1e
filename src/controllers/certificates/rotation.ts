import { X509Certificate } from 'node:crypto';
import { issueAuthority, issueServing, validFor } from './issue.ts';
import { canonicalPem, faultIn, lifeOf, type KeyPair } from './key-pair.ts';

const AUTHORITY_DAYS = 3650;
const SERVING_DAYS = 365;
const RENEW_AFTER_SHARE = 2 / 3;
const MAX_OVERLAP_MS = 60 * 60_000;

export interface Keyring {
  readonly authority: KeyPair;
  readonly serving: KeyPair;
  /** Trusted already, but it signs nothing until every API server has had time to learn of it. */
  readonly next?: KeyPair | undefined;
  /** The certificate of an authority that a replica's serving pair may still come from. */
  readonly previous?: string | undefined;
}

interface RotationInput {
  readonly now: Date;
  readonly hosts: readonly string[];
  /** How long the keyring has stood unchanged, with its bundle in the webhook configurations. */
  readonly publishedForMs: number;
}

/** Holds only what was parsed: one stray character can make the API server refuse a whole bundle. */
export function bundleOf({ previous, authority, next }: Keyring): string {
  return [previous, authority.cert, next?.cert].map((cert) => cert && canonicalPem(cert)).join('');
}

/** Takes the next step of renewal. Returns `stored` itself when none is due. */
export async function advance(stored: Partial<Keyring>, at: RotationInput): Promise<Keyring> {
  const { now, hosts } = at;
  const usable = (pair?: KeyPair): pair is KeyPair => pair !== undefined && !faultIn(pair, now);
  const newAuthority = (): Promise<KeyPair> => issueAuthority(validFor(AUTHORITY_DAYS, now));
  const signedBy = async (authority: KeyPair, rest: Partial<Keyring>): Promise<Keyring> => ({
    ...rest,
    authority,
    serving: await issueServing(authority, hosts, validFor(SERVING_DAYS, now)),
  });

  const { authority, serving, next, previous } = stored;
  if (!usable(authority)) return signedBy(usable(next) ? next : await newAuthority(), { previous });
  if (!usable(serving) || isDue(serving, now) || !fits(serving, authority, hosts)) {
    return signedBy(authority, stored);
  }

  const keyring = stored as Keyring;
  if (!usable(next) && isDue(authority, now)) return { ...keyring, next: await newAuthority() };
  if (at.publishedForMs < overlapMs(authority)) return keyring;
  if (usable(next)) return signedBy(next, { previous: authority.cert });
  return previous ? { ...keyring, previous: undefined } : keyring;
}

function isDue(pair: KeyPair, now: Date): boolean {
  const { start, end } = lifeOf(pair);
  return now.getTime() > start + (end - start) * RENEW_AFTER_SHARE;
}

/** An hour, unless the authority is so short-lived that it would expire in the meantime. */
function overlapMs(authority: KeyPair): number {
  const { start, end } = lifeOf(authority);
  return Math.min(MAX_OVERLAP_MS, (end - start) / 30);
}

function fits(serving: KeyPair, authority: KeyPair, hosts: readonly string[]): boolean {
  const certificate = new X509Certificate(serving.cert);
  return (
    certificate.verify(new X509Certificate(authority.cert).publicKey) &&
    hosts.every((host) => certificate.checkHost(host))
  );
}
