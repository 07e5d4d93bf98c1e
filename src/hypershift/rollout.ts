import { unlessCannotTell } from '../kube/cannot-tell.ts';
import { conform, LENIENTLY } from '../kube/conform.ts';
import { memoize } from '../kube/memoize.ts';
import type { View } from '../view/view.ts';
import { ROLE_LABEL } from '../mco/names.ts';
import { blocks, immutableMirrorOf } from './mirrors.ts';
import { configKindOf, METADATA, PERFORMANCE_PROFILE, TUNED } from './payload-kinds.ts';
import type { PayloadDocument } from './payload.ts';
import { documentsOf, type PoolConfig } from './pool-config.ts';
import { poolFaults } from './pool-faults.ts';
import { digestOf } from './source.ts';

/** Whether going from one config to another changes the hash by which the operator rolls nodes. */
export async function rollsNodes(
  before: PoolConfig,
  after: PoolConfig,
  view: View,
): Promise<'will' | 'may' | 'no'> {
  const [gap] = [...before.gaps, ...after.gaps];
  if (gap) throw gap;
  if ((await isRefused(after, view)) || (await isWedged(after, view))) return 'no';
  // The nodes run whatever came before the broken config, which is no longer known.
  if (await isRefused(before, view)) return 'may';
  if (await isWedged(before, view)) return (await isBackAtMirrors(after, view)) ? 'no' : 'may';

  const differs = (pick: (config: PoolConfig) => string[]): boolean =>
    pick(before).sort().join() !== pick(after).sort().join();
  if (
    differs(({ config }) => config.flatMap((source) => source.config.documents.map(hashedForm)))
  ) {
    return 'will';
  }
  if (differs((config) => documentsOf(config, PERFORMANCE_PROFILE).map(specDigest))) return 'will';
  return differs((config) => documentsOf(config, TUNED).filter(makesMachineConfig).map(specDigest))
    ? 'may'
    : 'no';
}

async function isRefused(config: PoolConfig, view: View): Promise<boolean> {
  return (
    config.missing.length > 0 ||
    (await poolFaults(config, view)).some(
      ({ type, rejectedBy }) => type === 'invalid' && !rejectedBy,
    )
  );
}

async function isWedged(config: PoolConfig, view: View): Promise<boolean> {
  return (await matchesWithMirrors(config, view)).includes(false);
}

/** A return to what the mirrors hold is a return to what the nodes run. */
async function isBackAtMirrors(config: PoolConfig, view: View): Promise<boolean> {
  const matches = await matchesWithMirrors(config, view);
  return matches.length > 0 && matches.every(Boolean);
}

/** For each mirrored source, whether its immutable mirror holds the same. Undefined if it has none. */
function matchesWithMirrors(
  { pool, config }: PoolConfig,
  view: View,
): Promise<(boolean | undefined)[]> {
  return Promise.all(
    config
      .filter(({ isMirrored }) => isMirrored)
      .map(async (source) => {
        const mirror = await unlessCannotTell(immutableMirrorOf(view, pool, source.name));
        return mirror && !blocks(mirror, source);
      }),
  );
}

const hashedForm = memoize((document: PayloadDocument): string => {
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

/** A Tuned reaches the machine config only through the kernel arguments of this section. */
function makesMachineConfig({ text }: PayloadDocument): boolean {
  return text.includes('[bootloader]');
}
