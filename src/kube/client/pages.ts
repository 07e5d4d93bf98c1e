import type { IncomingMessage } from 'node:http';
import * as v from 'valibot';
import { list, read, section, text } from '../shape.ts';
import { parseJson, type ApiClient } from './api-client.ts';
import { acceptFor, collectionPath, type Selection } from './paths.ts';

export interface PageOptions {
  readonly signal?: AbortSignal | undefined;
  /** Lets the API server answer from its cache, which for large objects is many times quicker. */
  readonly mayBeStale?: boolean;
}

// Each page is a round trip, and all of a page is in memory at once. One object can take 9 MiB:
// etcd's 1.5, with each `<` grown to six bytes.
const METADATA_PAGE = { objects: 2500, bytes: 32 * 2 ** 20 };
const OBJECT_PAGE = { objects: 250, bytes: 12 * 2 ** 20 };

const page = v.object({
  metadata: section({ resourceVersion: v.string(), continue: text }),
  items: list(v.unknown()),
});

/**
 * The pages of one list. Anyone who may write a ConfigMap can make it large and give it any label,
 * so a page of too many bytes is asked for again, smaller.
 */
export async function* pagesOf(
  api: ApiClient,
  selection: Selection,
  version: string,
  { signal, mayBeStale }: PageOptions,
): AsyncGenerator<v.InferOutput<typeof page>> {
  const { objects, bytes } = selection.metadataOnly ? METADATA_PAGE : OBJECT_PAGE;
  const accept = acceptFor(selection, 'PartialObjectMetadataList');
  // The cache ignores the limit, which only lists of metadata or of a few objects can afford.
  const isSmall = selection.metadataOnly ?? selection.fieldSelector;
  let resourceVersion = mayBeStale && isSmall ? '0' : '';
  for (let limit = objects, token = ''; ; resourceVersion = '') {
    const query = { limit: String(limit), resourceVersion, continue: token };
    const path = collectionPath(selection, version, query);
    const body = await readUpTo(bytes, await api.stream(path, { accept, signal }));
    if (body === undefined) {
      if (limit === 1) throw new Error('an object is too large to read');
      limit = Math.ceil(limit / 8);
      continue;
    }
    const found = read(page, parseJson(body), 'the list');
    yield found;
    token = found.metadata.continue;
    if (!token) return;
  }
}

async function readUpTo(limit: number, response: IncomingMessage): Promise<string | undefined> {
  let body = '';
  for await (const chunk of response.setEncoding('utf8')) {
    body += chunk as string;
    if (body.length > limit) return undefined;
  }
  return body;
}
