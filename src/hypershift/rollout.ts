import type { NodePool } from '../kinds/node-pools.ts';
import { conform, LENIENTLY } from '../kube/conform.ts';
import { memoize } from '../kube/memoize.ts';
import { parseTime } from '../kube/time.ts';
import { ROLE_LABEL } from '../mco/names.ts';
import { configKindOf, METADATA, PERFORMANCE_PROFILE, TUNED } from './payload-kinds.ts';
import type { PayloadDocument } from './payload.ts';
import { digestOf, documentsOf, type NodePoolConfig } from './source.ts';

/** What goes into the hash by which the operator rolls nodes. A Tuned only sometimes does. */
export type RolloutCause = 'release' | 'osImageStream' | 'config' | 'profile' | 'tuned';

/** Stock profiles that set no kernel arguments. Any other may, such as `realtime`. */
const PLAIN_PROFILES = ['openshift', 'openshift-node', 'openshift-control-plane'];

export function rolloutCauses(before: NodePoolConfig, after: NodePoolConfig): RolloutCause[] {
  const inputs: Record<RolloutCause, (config: NodePoolConfig) => string[]> = {
    release: ({ pool }) => [pool?.releaseImage ?? ''],
    osImageStream: ({ pool }) => [pool?.osImageStream ?? ''],
    config: ({ config }) => config.flatMap((source) => source.config.documents.map(hashedForm)),
    profile: (config) => documentsOf(config, PERFORMANCE_PROFILE).map(specDigest),
    tuned: (config) => documentsOf(config, TUNED).filter(maySetKernelArguments).map(specDigest),
  };
  return (Object.keys(inputs) as RolloutCause[]).filter(
    (cause) => inputs[cause](before).sort().join() !== inputs[cause](after).sort().join(),
  );
}

export const hashedForm = memoize((document: PayloadDocument): string => {
  const known = configKindOf(document);
  if (!known || known.hashedAsText) {
    return digestOf(document.text.replaceAll('\r\n', '\n').replace(/(?<!\n)$/, '\n'));
  }
  const { metadata, spec } =
    conform(document.content, { metadata: METADATA, spec: known.spec }, '', LENIENTLY) ?? {};
  // The operator sets the role itself.
  const labels = { ...metadata?.labels, [ROLE_LABEL]: '' };
  return digestOf([document.kind, { annotations: {}, ...metadata, labels }, spec]);
});

const specDigest = memoize(({ content }: PayloadDocument): string =>
  digestOf(content.spec ?? null),
);

/** A Tuned reaches the machine config only through a `[bootloader]` section, its own or an included one. */
function maySetKernelArguments({ content }: PayloadDocument): boolean {
  const { profile = [] } =
    conform(content.spec, { profile: [{ data: 'string' }] }, '', LENIENTLY) ?? {};
  const text = profile.map((each) => each?.data ?? '').join('\n');
  const included = [...text.matchAll(/^[ \t]*include[ \t]*=(.*)/gm)].flatMap(([, names = '']) =>
    names.split(/[,;]/).map((name) => name.trim()),
  );
  return text.includes('[bootloader]') || included.some((name) => !PLAIN_PROFILES.includes(name));
}

export function isPaused({ pausedUntil }: NodePool, now: Date): boolean {
  return /^(1|t|T|true|True|TRUE)$/.test(pausedUntil) || (parseTime(pausedUntil) ?? now) > now;
}

/** The message of a failed in-place update. Its status is False, so only the reason shows it. */
export function inPlaceFailure({ conditions }: NodePool): string | undefined {
  return conditions.find(({ reason }) => reason === 'InplaceUpgradeFailed')?.message;
}
