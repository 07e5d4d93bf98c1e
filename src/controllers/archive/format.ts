import { createHash } from 'node:crypto';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { machineConfigs, OWN_PREFIX } from '../../kinds/machine-configs.ts';
import { apiVersionOf } from '../../kube/api-resource.ts';
import { LAST_APPLIED, readObject, type KubeObject, type Unstructured } from '../../kube/object.ts';
import { read, stringMap } from '../../kube/shape.ts';

// Everything here is a stored format: every later release has to read it.

export const FORMAT = '1';
/** On every Secret of the archive. Its value is the format. */
export const ARCHIVE_LABEL = 'poolguard.dev/archive';
export const Key = {
  config: 'poolguard.dev/config',
  /** Of the whole JSON, before it is split and compressed. */
  sha256: 'poolguard.dev/sha256',
  part: 'poolguard.dev/part',
  parts: 'poolguard.dev/parts',
  /** The size of the part's data, so that a list of metadata gives the archive's total. */
  bytes: 'poolguard.dev/bytes',
  unreferencedSince: 'poolguard.dev/unreferenced-since',
} as const;
const DATA_KEY = 'config.json.gz';

/** A Secret holds 1 MiB, and gzip makes random bytes a little longer. */
const PART_BYTES = 1000 * 1024;

export interface Encoded {
  readonly sha256: string;
  readonly bytes: number;
  readonly secrets: readonly object[];
}

/** The stored bytes are not those that were archived. */
export class DamagedCopy extends Error {}

/**
 * All of a rendered config that is worth getting back. It has no labels, since a pool would then
 * take it as an input, and no owner, whose uid may be stale by then.
 */
export function portable({ metadata, spec }: KubeObject): Unstructured & { metadata: object } {
  const annotations = Object.entries(metadata.annotations).filter(
    ([key]) => key !== LAST_APPLIED && !key.startsWith(OWN_PREFIX),
  );
  return {
    apiVersion: apiVersionOf(machineConfigs),
    kind: machineConfigs.kind,
    metadata: { name: metadata.name, annotations: Object.fromEntries(annotations) },
    spec,
  };
}

export function checksumOf(config: KubeObject): string {
  return sha256Of(serialize(config));
}

/**
 * The Secrets that hold a config. Their names follow from its contents, and it is split before it
 * is compressed, so any replica can finish a copy that another began, whatever its zlib.
 */
export async function encodeCopy(config: KubeObject): Promise<Encoded> {
  const json = serialize(config);
  const sha256 = sha256Of(json);
  const parts = await Promise.all(
    Array.from({ length: Math.ceil(json.length / PART_BYTES) }, (_, index) =>
      promisify(gzip)(json.subarray(index * PART_BYTES, (index + 1) * PART_BYTES)),
    ),
  );
  const secrets = parts.map((data, index) => ({
    apiVersion: 'v1',
    kind: 'Secret',
    type: 'poolguard.dev/archived-config',
    metadata: {
      name: `poolguard-archive-${sha256.slice(0, 32)}-${index + 1}`,
      labels: { [ARCHIVE_LABEL]: FORMAT },
      annotations: {
        [Key.config]: config.metadata.name,
        [Key.sha256]: sha256,
        [Key.part]: String(index + 1),
        [Key.parts]: String(parts.length),
        [Key.bytes]: String(data.length),
      },
    },
    immutable: true,
    data: { [DATA_KEY]: data.toString('base64') },
  }));
  return { sha256, secrets, bytes: parts.reduce((sum, { length }) => sum + length, 0) };
}

/** The config that these Secrets hold, given in order. */
export async function decodeCopy(
  secrets: readonly KubeObject[],
  expected: { readonly config: string; readonly sha256: string },
): Promise<KubeObject> {
  const json = Buffer.concat(await Promise.all(secrets.map(decompress)));
  if (sha256Of(json) !== expected.sha256) throw new DamagedCopy('its checksum does not match');
  const config = parse(json);
  if (config?.metadata.name !== expected.config) throw new DamagedCopy('it holds something else');
  return config;
}

async function decompress({ data }: KubeObject): Promise<Buffer> {
  const bytes = Buffer.from(read(stringMap, data, 'the Secret')[DATA_KEY] ?? '', 'base64');
  return promisify(gunzip)(bytes, { maxOutputLength: PART_BYTES }).catch(() => {
    throw new DamagedCopy('it cannot be decompressed');
  });
}

function parse(json: Buffer): KubeObject | undefined {
  try {
    return readObject(JSON.parse(json.toString()));
  } catch {
    return undefined;
  }
}

/** The API server sorts keys, so every replica comes to the same bytes. */
function serialize(config: KubeObject): Buffer {
  return Buffer.from(JSON.stringify(portable(config)));
}

function sha256Of(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}
