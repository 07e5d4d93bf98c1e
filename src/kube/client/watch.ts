import * as v from 'valibot';
import { readObject, type KubeObject } from '../object.ts';
import { read } from '../shape.ts';
import { ApiError, parseJson, type ApiClient } from './api-client.ts';
import { acceptFor, collectionPath, type Selection } from './paths.ts';

export interface WatchEvent {
  readonly type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  readonly object: KubeObject;
}

export interface WatchOptions {
  readonly version: string;
  readonly resourceVersion: string;
  readonly timeoutSeconds: number;
  readonly signal: AbortSignal;
}

const event = v.variant('type', [
  v.object({ type: v.picklist(['ADDED', 'MODIFIED', 'DELETED', 'BOOKMARK']), object: v.unknown() }),
  v.object({ type: v.literal('ERROR'), object: v.object({ code: v.number() }) }),
]);

/** One watch request. It ends when the server ends it, and throws on anything that is no event. */
export async function* watch(
  api: ApiClient,
  selection: Selection,
  { version, resourceVersion, timeoutSeconds, signal }: WatchOptions,
): AsyncGenerator<WatchEvent> {
  const path = collectionPath(selection, version, {
    watch: 'true',
    allowWatchBookmarks: 'true',
    timeoutSeconds: String(timeoutSeconds),
    resourceVersion,
  });
  const accept = acceptFor(selection, 'PartialObjectMetadata');
  const response = await api.stream(path, { accept, signal });

  let partial = '';
  for await (const chunk of response.setEncoding('utf8')) {
    const lines = (chunk as string).split('\n');
    lines[0] = partial + (lines[0] ?? '');
    partial = lines.pop() ?? '';
    for (const line of lines) {
      const { type, object } = read(event, parseJson(line), 'a watch event');
      if (type === 'ERROR') throw new ApiError(object.code, `the watch ended with ${object.code}`);
      yield { type, object: readObject(object) };
    }
  }
  if (partial) throw new Error('the watch ended in the middle of an event');
}
