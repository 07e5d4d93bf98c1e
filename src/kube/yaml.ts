import * as yaml from 'js-yaml';
import { CannotTell } from './cannot-tell.ts';
import { KUBERNETES_SCHEMA } from './yaml-schema.ts';

export const MAX_DEPTH = 100;
export const MAX_ALIASED_NODES = 50_000;

/** Says where the text is broken, never what it holds: parsers' excerpts carry secrets. */
export class YamlSyntaxError extends Error {
  constructor(
    readonly line: number,
    readonly problem = 'not valid YAML',
  ) {
    super(`line ${line} is ${problem}`);
  }
}

export interface Chunk {
  readonly text: string;
  /** Where it starts in the whole text, from 1. */
  readonly line: number;
}

/**
 * Splits a stream as Kubernetes does: by line, before any parsing. A `---` ends a chunk, or
 * becomes the first line of one that is still empty. Chunks of white space are skipped.
 */
export function* splitDocuments(text: string): Generator<Chunk> {
  let start = 0;
  let line = 1;
  for (const separator of text.matchAll(/(?<=^|\n)---([^\n]*)\n?/g)) {
    const chunk = text.slice(start, separator.index);
    const separatorLine = line + countLineBreaks(chunk);
    if (/^\s*[^\s#]/.test(separator[1] ?? '')) {
      throw new YamlSyntaxError(separatorLine, 'a "---" with more than a comment after it');
    }
    if (chunk === '') continue;
    if (chunk.trim()) yield { text: chunk, line };
    start = separator.index + separator[0].length;
    line = separatorLine + 1;
  }
  if (text.slice(start).trim()) yield { text: text.slice(start), line };
}

export function countLineBreaks(text: string): number {
  let breaks = 0;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) breaks++;
  return breaks;
}

/** Reads one chunk. A repeated key takes its last value. */
export function parseDocument({ text, line }: Chunk): unknown {
  try {
    const events = yaml.parseEvents(text, { maxDepth: MAX_DEPTH });
    refuseAliasBombs(text, events);
    return yaml.constructFromEvents(events, {
      source: text,
      schema: KUBERNETES_SCHEMA,
      json: true,
      maxTotalMergeKeys: MAX_ALIASED_NODES,
    })[0];
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    if (error.reason.includes('maxDepth')) {
      throw new CannotTell(`the YAML nests deeper than ${MAX_DEPTH} levels`);
    }
    throw new YamlSyntaxError(line + (error.mark?.line ?? 0));
  }
}

/** Aliases share objects, so loading is cheap; it is whoever walks the result that would hang. */
function refuseAliasBombs(text: string, events: readonly yaml.Event[]): void {
  const { ALIAS, DOCUMENT, POP, SCALAR } = yaml.EVENT_ID;
  const sizes = new Map<string, number>();
  const open: { anchor: string; nodesBefore: number }[] = [];
  let nodes = 0;
  let aliased = 0;
  for (const event of events) {
    if (event.type === DOCUMENT) continue;
    if (event.type === POP) {
      const closed = open.pop();
      if (closed?.anchor) sizes.set(closed.anchor, nodes - closed.nodesBefore);
      continue;
    }
    const anchor = event.anchorStart < 0 ? '' : text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === ALIAS) {
      const size = sizes.get(anchor) ?? 1;
      nodes += size;
      aliased += size;
      if (aliased > MAX_ALIASED_NODES) {
        throw new CannotTell(`YAML aliases expand to more than ${MAX_ALIASED_NODES} values`);
      }
    } else if (event.type === SCALAR) {
      // A long string weighs as much as the many short ones that would fill it.
      const size = 1 + ((event.valueEnd - event.valueStart) >> 6);
      nodes += size;
      if (anchor) sizes.set(anchor, size);
    } else {
      // An alias inside its own anchor has no end.
      if (anchor) sizes.set(anchor, Infinity);
      open.push({ anchor, nodesBefore: nodes++ });
    }
  }
}
