import { isRecord } from '../../kube/shape.ts';
import { countLineBreaks, parseDocument, splitDocuments, type Chunk } from '../../kube/yaml.ts';

export type Document = Record<string, unknown>;

export function isManifestFile(path: string): boolean {
  return /\.(ya?ml|json)$/i.test(path);
}

/** A file's documents as kubectl reads them: YAML or JSON, one or many. Empty ones are skipped. */
export function* documentsIn(text: string, lines?: WeakMap<object, number>): Generator<Document> {
  if (text.includes('\0')) throw new Error('it is not text');
  for (const chunk of splitDocuments(text)) {
    for (const part of splitJsonStream(chunk)) {
      // JSON is YAML, and only that parser knows lines, but JSON's own is far quicker.
      const value = (!lines && tryJson(part.text)) || parseDocument(part, { lines });
      if (isRecord(value)) yield value;
      // As `jq .items` prints them. Other lists, such as JSON patches, have no kinds.
      else if (Array.isArray(value)) yield* value.filter(isRecord).filter(({ kind }) => kind);
    }
  }
}

/** Objects that follow each other with nothing between, as `jq` prints them. */
function* splitJsonStream(chunk: Chunk): Generator<Chunk> {
  let { line } = chunk;
  for (const text of /^\s*\{/.test(chunk.text)
    ? chunk.text.split(/(?<=\}\s{0,8}\n)(?=\{)/)
    : [chunk.text]) {
    yield { text, line };
    line += countLineBreaks(text);
  }
}

function tryJson(text: string): unknown {
  try {
    return /^\s*\{/.test(text) && JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** For a `NodeList`, "Node"; for a `List`, the empty string; for anything else, undefined. */
export function listedKind({ kind, items }: Document): string | undefined {
  const isList =
    typeof kind === 'string' && kind.endsWith('List') && (items === null || Array.isArray(items));
  return isList ? kind.slice(0, -'List'.length) : undefined;
}

/** The document itself, or a list's items, which in a typed list may leave out their kind. */
export function objectsIn(document: Document): Document[] {
  const kind = listedKind(document);
  // kubectl prints a list's kind after its items.
  if (document.apiVersion && document.items && !document.kind) {
    throw new Error('it is a list with no kind, and may be cut off');
  }
  if (kind === undefined) return [document];
  return ((document.items ?? []) as unknown[]).filter(isRecord).flatMap((item) => {
    if (kind && !item.kind) Object.assign(item, { apiVersion: document.apiVersion, kind });
    return objectsIn(item);
  });
}

export function typeOf({ apiVersion, kind }: Document): { apiVersion: string; kind: string } {
  return {
    apiVersion: typeof apiVersion === 'string' ? apiVersion : '',
    kind: typeof kind === 'string' ? kind : '',
  };
}
