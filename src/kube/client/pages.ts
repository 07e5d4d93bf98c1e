import type { IncomingMessage } from 'node:http';
import * as v from 'valibot';
import type { Resource } from '../resource.ts';
import { list, read, section, text } from '../shape.ts';
import { parseJson, type ApiClient } from './api-client.ts';
import { decodeMetadataList, METADATA_LIST, PROTOBUF, type Page } from './metadata-list.ts';
import { acceptFor, collectionPath } from './paths.ts';

export interface ListOptions {
  readonly signal?: AbortSignal;
  /** Lets the API server answer from its cache, which for large objects is many times quicker. */
  readonly mayBeStale?: boolean;
}

// Each page is a round trip, and all of a page is in memory at once. One object can take 9 MiB:
// etcd's 1.5, with each `<` grown to six bytes.
const METADATA_PAGE = { objects: 2500, bytes: 32 * 2 ** 20 };
const OBJECT_PAGE = { objects: 250, bytes: 12 * 2 ** 20 };

const jsonPage = v.object({
  metadata: section({ resourceVersion: v.string(), continue: text }),
  items: list(v.unknown()),
});

/**
 * The pages of one list, each good until the next is asked for. Anyone who may write a ConfigMap can
 * make it large and label it as a mirror, so a page of too many bytes is asked for again, smaller.
 */
export async function* pagesOf(
  api: ApiClient,
  resource: Resource,
  version: string,
  { signal, mayBeStale }: ListOptions,
): AsyncGenerator<Page> {
  const { objects, bytes } = resource.metadataOnly ? METADATA_PAGE : OBJECT_PAGE;
  const accept = acceptFor(resource, METADATA_LIST, [PROTOBUF, 'application/json']);
  // The cache ignores the limit, which only lists of metadata can afford.
  let resourceVersion = mayBeStale && resource.metadataOnly ? '0' : '';
  for (let limit = objects, token = ''; ; resourceVersion = '') {
    const query = { limit: String(limit), resourceVersion, continue: token };
    const response = await api.stream(collectionPath(resource, version, query), { accept, signal });
    // Unlike that of a Buffer, this memory is given back at once, and leaves no holes behind.
    const memory = new ArrayBuffer(0, { maxByteLength: bytes });
    try {
      if (!(await fill(memory, response))) {
        if (limit === 1) throw new Error('an object is too large to read');
        limit = Math.ceil(limit / 8);
        continue;
      }
      // A view of a fixed length is quicker to read than one that follows its buffer.
      const page = decode(Buffer.from(memory, 0, memory.byteLength), response, resource);
      yield page;
      token = page.metadata.continue;
      if (!token) return;
    } finally {
      memory.resize(0);
    }
  }
}

/** Returns false if the response does not fit. */
async function fill(memory: ArrayBuffer, response: IncomingMessage): Promise<boolean> {
  const bytes = new Uint8Array(memory);
  for await (const chunk of response as AsyncIterable<Buffer>) {
    const end = memory.byteLength;
    if (end + chunk.length > memory.maxByteLength) return false;
    memory.resize(end + chunk.length);
    bytes.set(chunk, end);
  }
  return true;
}

function decode(body: Buffer, { headers }: IncomingMessage, resource: Resource): Page {
  return headers['content-type']?.startsWith(PROTOBUF)
    ? decodeMetadataList(body, resource.onlyAnnotations)
    : read(jsonPage, parseJson(body.toString()), 'the list');
}
