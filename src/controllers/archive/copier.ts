import type { KubeObject } from '../../kube/object.ts';
import type { Archive } from './archive.ts';
import type { Copy } from './copies.ts';
import { ArchiveFull, IncompleteCopy } from './failures.ts';
import { checksumOf, DamagedCopy, encodeCopy } from './format.ts';
import { evictionsFor, type Retention } from './retention.ts';

/** Writes copies, and trusts none that it has not read back. */
export class Copier {
  /** By checksum, the versions of the Secrets that were read back. */
  readonly #verified = new Map<string, string>();

  constructor(
    private readonly archive: Archive,
    private readonly retention: Retention,
    private readonly onRepair: (fault: Error, config: string) => void,
  ) {}

  isVerified(copy: Copy): boolean {
    return copy.complete && this.#verified.get(copy.sha256) === versionsOf(copy);
  }

  /** Returns whether it had to write. To make room, it drops only copies that `mayGo`. */
  async ensureCopy(config: KubeObject, mayGo: (copy: Copy) => boolean): Promise<boolean> {
    const { name } = config.metadata;
    const sha256 = checksumOf(config);
    const copies = await this.#listWithoutDamaged(name);
    const present = copies.find((copy) => copy.sha256 === sha256);
    if (present?.complete) return false;
    if (present) this.onRepair(new IncompleteCopy('its copy was left half-written'), name);

    const encoded = await encodeCopy(config);
    const others = copies.filter((copy) => copy !== present);
    const evictions = evictionsFor(encoded.bytes, others, mayGo, this.retention);
    if (!evictions) throw new ArchiveFull('the archive is full; raise archive.maxMiB');
    for (const copy of evictions) await this.archive.remove(copy);
    await this.archive.write(encoded);

    const written = (await this.#listWithoutDamaged(name)).find((copy) => copy.sha256 === sha256);
    if (!written?.complete) {
      throw new DamagedCopy('another Secret has the name that its copy needs');
    }
    return true;
  }

  /** All copies, after deleting those of this config that can never be restored. */
  async #listWithoutDamaged(config: string): Promise<Copy[]> {
    const copies = new Set(await this.archive.list());
    const checksums = new Set([...copies].map(({ sha256 }) => sha256));
    for (const key of this.#verified.keys()) if (!checksums.has(key)) this.#verified.delete(key);

    for (const copy of copies) {
      if (copy.config !== config || !copy.complete || this.isVerified(copy)) continue;
      try {
        await this.archive.read(copy);
        this.#verified.set(copy.sha256, versionsOf(copy));
      } catch (error) {
        if (!(error instanceof DamagedCopy)) throw error;
        this.onRepair(error, config);
        await this.archive.remove(copy);
        copies.delete(copy);
      }
    }
    return [...copies];
  }
}

function versionsOf({ secrets }: Copy): string {
  return secrets.map(({ resourceVersion }) => resourceVersion).join();
}
