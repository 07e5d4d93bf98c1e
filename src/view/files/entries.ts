import { createReadStream } from 'node:fs';
import { open, readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { isRecord } from '../../kube/shape.ts';
import { messageOf } from '../../text/escape.ts';

export const MAX_FILE_MIB = 256;

/** A file, wherever it lies. One in an archive can be read only until the next is asked for. */
export interface Entry {
  /** For messages. */
  readonly path: string;
  /** Below the folder or archive that was named; empty for a file that was named itself. */
  readonly inside: string;
  text(): Promise<string>;
}

/** The files under a folder, or the one file, or for "-" standard input. */
export async function* entriesAt(path: string): AsyncGenerator<Entry> {
  if (path === '-') {
    if (process.stdin.isTTY) throw new Error('"-" reads standard input, and nothing is piped in');
    yield { path: '<stdin>', inside: '', text: () => readText(process.stdin) };
  } else if ((await stat(path).catch(cannotRead(path))).isDirectory()) {
    yield* walk(path, '');
  } else {
    yield fileEntry(path, '');
  }
}

/** @param seen The folders already read, since a link may lead in a circle. */
async function* walk(
  root: string,
  folder: string,
  seen = new Set<string>(),
): AsyncGenerator<Entry> {
  const path = join(root, folder);
  const real = await realpath(path).catch(cannotRead(path));
  if (seen.has(real)) return;
  seen.add(real);

  const children = await readdir(path, { withFileTypes: true }).catch(cannotRead(path));
  for (const child of children.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (child.name.startsWith('.') || child.name === 'node_modules') continue;
    const inside = folder ? `${folder}/${child.name}` : child.name;
    const file = join(root, inside);
    // A link that leads nowhere counts as a file, so that it is named if it is wanted.
    const target = child.isSymbolicLink() ? await stat(file).catch(() => undefined) : child;
    if (target?.isDirectory()) yield* walk(root, inside, seen);
    else if (!target || target.isFile()) yield fileEntry(file, inside);
  }
}

function fileEntry(path: string, inside: string): Entry {
  return {
    path,
    inside,
    text: async () =>
      readText(createReadStream(path, { highWaterMark: 2 ** 18 }), (await stat(path)).size),
  };
}

export async function readText(
  stream: Readable | AsyncIterable<Buffer>,
  declaredSize = 0,
): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += (chunk as Buffer).length;
    if (Math.max(size, declaredSize) > MAX_FILE_MIB * 2 ** 20) throw tooLarge();
    chunks.push(chunk as Buffer);
  }
  return legacyHookDecode(Buffer.concat(chunks.splice(0)));
}

export function tooLarge(): Error {
  return new Error(`it is larger than ${MAX_FILE_MIB} MiB`);
}

/** The first bytes of a regular file. A pipe gives none, since it could not be read again. */
export async function firstBytes(path: string, length: number): Promise<Buffer> {
  if (path === '-' || !(await stat(path).catch(cannotRead(path))).isFile()) return Buffer.alloc(0);
  const file = await open(path).catch(cannotRead(path));
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length)).finally(() => file.close());
  return buffer.subarray(0, bytesRead);
}

export function describeFileError(error: unknown): string {
  const code = isRecord(error) ? String(error.code) : '';
  return (
    { ENOENT: 'there is no such file or folder', EACCES: 'permission denied' }[code] ??
    messageOf(error)
  );
}

function cannotRead(path: string): (error: unknown) => never {
  return (error) => {
    throw new Error(`cannot read ${path}: ${describeFileError(error)}`, { cause: error });
  };
}
