import type { IncomingMessage } from 'node:http';
import * as v from 'valibot';
import type { Resource } from '../kube/resource.ts';
import { list, read, section, text } from '../kube/shape.ts';
import { parseJson, type ApiClient } from './api-client.ts';
import { decodeMetadataList, METADATA_LIST, PROTOBUF, type Page } from './metadata-list.ts';
import { acceptFor, collectionPath } from './paths.ts';

export interface ListOptions {
  readonly signal?: AbortSignal;
  /** Lets the API server answer from its cache, which for large objects is many times quicker. */
  readonly mayBeStale?: boolean;
}

// Each page is a round trip, and all of a page is in memory at once.
const METADATA_PAGE = { objects: 2500, bytes: 32 * 2 ** 20 };
const OBJECT_PAGE = { objects: 250, bytes: 8 * 2 ** 20 };

const jsonPage = v.object({
  metadata: section({ resourceVersion: v.string(), continue: text }),
  items: list(v.unknown()),
});

/**
 * The pages of one list. Anyone who may write a ConfigMap can make it large and label it as a
 * mirror, so a page of too many bytes is dropped, and asked for again with fewer objects.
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
    const page = await readPage(response, limit > 1 ? bytes : Infinity);
    if (!page) {
      limit = Math.ceil(limit / 8);
      continue;
    }
    yield page;
    token = page.metadata.continue;
    if (!token) return;
  }
}

async function readPage(response: IncomingMessage, maxBytes: number): Promise<Page | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    size += (chunk as Buffer).length;
    if (size > maxBytes) return undefined;
    chunks.push(chunk as Buffer);
  }
  const body = Buffer.concat(chunks);
  return response.headers['content-type']?.startsWith(PROTOBUF)
    ? decodeMetadataList(body)
    : read(jsonPage, parseJson(body.toString()), 'the list');
}
