import type { Archive } from '../../controllers/archive/archive.ts';
import type { Copy } from '../../controllers/archive/copies.ts';
import { DamagedCopy } from '../../controllers/archive/format.ts';
import { describeFailure } from '../../kube/client/api-client.ts';
import type { KubeObject } from '../../kube/object.ts';
import { NODE_COPY } from '../../mco/restoration.ts';
import { shellQuote } from '../../text/escape.ts';

export const FROM_A_NODE = `oc debug -q node/NODE -- chroot /host cat ${NODE_COPY} | poolguard restore -f -`;

export interface Archived {
  readonly config: KubeObject;
  readonly copy: Copy;
  /** The config changed after this copy, and the next was cut short. */
  readonly isOutdated: boolean;
  /** Copies from before or after the config was changed. */
  readonly others: readonly Copy[];
}

/** The most recent complete copy, or the one whose checksum starts with `checksum`. */
export async function fromArchive(
  archive: Archive,
  name: string,
  checksum = '',
): Promise<Archived> {
  const where = `the archive in the namespace ${archive.namespace}`;
  const otherWays = `Use --from with an older must-gather, or take a node's copy: ${FROM_A_NODE}`;
  const all = await archive.list().catch((error: unknown) => {
    throw new Error(`cannot read the Secrets of ${where}: ${describeFailure(error)}. ${otherWays}`);
  });
  const own = all.filter(({ config }) => config === name);
  const chosen = own.filter(({ sha256 }) => sha256.startsWith(checksum));
  const copy = chosen.find(({ complete }) => complete) ?? chosen[0];
  if (!copy) {
    const what = own.length > 0 ? `copy ${shellQuote(checksum)}` : 'copy';
    const hint = all.length === 0 ? ' If poolguard was installed elsewhere, add --namespace.' : '';
    throw new Error(`${where} has no ${what} of ${shellQuote(name)}.${hint} ${otherWays}`);
  }

  const others = own.filter((each) => each !== copy && each.complete);
  const config = await archive.read(copy).catch((error: unknown) => {
    const fault = error instanceof DamagedCopy ? 'is damaged' : 'cannot be read';
    const next = others[0]
      ? `To try another version, add --copy ${shortChecksum(others[0])}`
      : otherWays;
    throw new Error(
      `the archived copy of ${shellQuote(name)} ${fault}: ${describeFailure(error)}. ${next}`,
    );
  });
  return { config, copy, others, isOutdated: copy !== chosen[0] };
}

export function shortChecksum({ sha256 }: Copy): string {
  return shellQuote(sha256.slice(0, 8));
}
