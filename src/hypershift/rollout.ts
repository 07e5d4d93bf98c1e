import type { NodePool } from '../kinds/node-pools.ts';
import { conform, LENIENTLY } from '../kube/conform.ts';
import { memoize } from '../kube/memoize.ts';
import { parseTime } from '../kube/time.ts';
import { parseMaxUnavailable } from '../mco/max-unavailable.ts';
import { ROLE_LABEL } from '../mco/names.ts';
import { configKindOf, METADATA, PERFORMANCE_PROFILE, TUNED } from './payload-kinds.ts';
import type { PayloadDocument } from './payload.ts';
import { digestOf, documentsOf, type NodePoolConfig } from './source.ts';

/** What ConfigMaps put into the hash by which the operator rolls nodes. A Tuned only sometimes does. */
type ConfigCause = 'config' | 'profile' | 'tuned';

/** Stock profiles that set no kernel arguments. Any other may, such as `realtime`. */
const PLAIN_PROFILES = ['openshift', 'openshift-node', 'openshift-control-plane'];

/** The fields of the pool's own spec that go into that hash, and differ. */
export function imageCauses(before: NodePool, after: NodePool): ('release' | 'osImageStream')[] {
  return [
    ...(before.releaseImage === after.releaseImage ? [] : (['release'] as const)),
    ...(before.osImageStream === after.osImageStream ? [] : (['osImageStream'] as const)),
  ];
}

export function configCauses(before: NodePoolConfig, after: NodePoolConfig): ConfigCause[] {
  const inputs: Record<ConfigCause, (config: NodePoolConfig) => string[]> = {
    config: ({ config }) => config.flatMap((source) => source.config.documents.map(hashedForm)),
    profile: (config) => documentsOf(config, PERFORMANCE_PROFILE).map(specDigest),
    tuned: (config) => documentsOf(config, TUNED).filter(maySetKernelArguments).map(specDigest),
  };
  return (Object.keys(inputs) as ConfigCause[]).filter(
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

/** How many nodes are rolled at a time. */
export function rolledAtOnce({ nodes, maxSurge, maxUnavailable }: NodePool): number {
  const nodesIn = (written: number | string, round: (nodes: number) => number): number => {
    const { value = 0, percent = false } = parseMaxUnavailable(written) ?? {};
    return percent ? round((value * nodes) / 100) : value;
  };
  const allowed = nodesIn(maxSurge, Math.ceil) + nodesIn(maxUnavailable, Math.floor);
  return Math.max(1, Math.min(nodes, allowed));
}

export function isPaused({ pausedUntil }: NodePool, now: Date): boolean {
  return /^(1|t|T|true|True|TRUE)$/.test(pausedUntil) || (parseTime(pausedUntil) ?? now) > now;
}

/** The message of a failed in-place update. Its status is False, so only the reason shows it. */
export function inPlaceFailure({ conditions }: NodePool): string | undefined {
  return conditions.find(({ reason }) => reason === 'InplaceUpgradeFailed')?.message;
}
