import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { extract } from 'tar-stream';
import { messageOf } from '../../text/escape.ts';
import { firstBytes, MAX_FILE_MIB, readText, tooLarge, type Entry } from './entries.ts';

const MAX_ENTRIES = 2_000_000;
const MAX_UNPACKED_GIB = 64;

/** By the first bytes, since browsers rename downloads and sometimes unzip them. */
export async function archiveType(path: string): Promise<'tar' | 'tar.gz' | undefined> {
  const head = (await firstBytes(path, 262)).toString('latin1');
  if (head.startsWith('\x1f\x8b')) return 'tar.gz';
  if (head.slice(257) === 'ustar') return 'tar';
  if (['PK\x03\x04', '\xfd7zXZ', 'BZh', '\x28\xb5\x2f\xfd'].some((mark) => head.startsWith(mark))) {
    throw new Error(
      `${path} is an archive that is not a .tar or .tar.gz: unpack it, and name the folder`,
    );
  }
  return undefined;
}

/** Streams an archive's files. Nothing is written to disk, so no name in it can do harm. */
export async function* entriesInArchive(
  path: string,
  type: 'tar' | 'tar.gz',
): AsyncGenerator<Entry> {
  const tar = extract();
  const gunzip = type === 'tar.gz' ? [createGunzip({ chunkSize: 2 ** 18 })] : [];
  // A failure at any stage destroys `tar`, and so surfaces in the loop below.
  pipeline(
    [createReadStream(path), ...gunzip, tar as unknown as NodeJS.WritableStream],
    () => undefined,
  );

  let entries = 0;
  let bytes = 0;
  try {
    for await (const entry of tar) {
      const { name, size, type: entryType } = entry.header;
      bytes += size;
      if (++entries > MAX_ENTRIES) throw new Error(`it holds more than ${MAX_ENTRIES} files`);
      if (bytes > MAX_UNPACKED_GIB * 2 ** 30) {
        throw new Error(`it unpacks to more than ${MAX_UNPACKED_GIB} GiB`);
      }
      // macOS adds a "._" twin of each file.
      if (entryType === 'file' && !/(^|\/)\._/.test(name)) {
        const text = (): Promise<string> =>
          size > MAX_FILE_MIB * 2 ** 20
            ? Promise.reject(tooLarge())
            : readText(entry as AsyncIterable<Buffer>);
        yield { path: `${path}:${name}`, inside: name, text };
      }
      entry.resume();
    }
  } catch (error) {
    throw new Error(`cannot read the archive ${path}: ${messageOf(error)}`, { cause: error });
  }
}
