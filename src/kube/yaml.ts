// Version 4, because 5 enforces YAML 1.2's indentation and refuses much that kubectl reads.
import yaml from 'js-yaml';
import { CannotTell } from './cannot-tell.ts';
import { mergeInOrder, type Listener } from './yaml-merge.ts';
import { KUBERNETES_SCHEMA } from './yaml-schema.ts';

// The depth is also the parser's own limit.
const MAX_DEPTH = 100;
const MAX_ALIAS_GROWTH = 256 * 1024;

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
  for (const separator of text.matchAll(/---(?<=(?:^|\n)---)([^\n]*)\n?/g)) {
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

export interface ParseOptions {
  /** Otherwise a repeated key takes its last value. */
  readonly uniqueKeys?: boolean;
  /** Receives the line on which each mapping and list starts. */
  readonly lines?: WeakMap<object, number>;
}

/** Reads one chunk's first document. */
export function parseDocument({ text, line }: Chunk, options: ParseOptions = {}): unknown {
  const end = text.search(/\n\.\.\.(\s|$)/);
  const source = end === -1 ? text : text.slice(0, end + 1);
  const listeners = [
    options.lines && lineRecorder(options.lines, line),
    source.includes('<<') && mergeInOrder(),
  ].filter((listener) => typeof listener === 'function');
  try {
    const [document] = yaml.loadAll(source, null, {
      schema: KUBERNETES_SCHEMA,
      json: !options.uniqueKeys,
      listener: (event, state) => listeners.forEach((listener) => listener(event, state)),
    });
    // Aliases share objects, so loading is cheap; it is whoever walks the result that would hang.
    if (source.includes('*')) refuseExpansion(document, source.length + MAX_ALIAS_GROWTH);
    return document;
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    if (error.reason.includes('maxDepth')) throw tooDeep();
    if (/maxTotalMergeKeys|abnormal merge/.test(error.reason)) throw tooLarge();
    const repeated = error.reason === 'duplicated mapping key';
    const at = (error.mark as yaml.Mark | undefined)?.line ?? 0;
    throw new YamlSyntaxError(line + at, repeated ? 'a repeated key' : undefined);
  }
}

function lineRecorder(lines: WeakMap<object, number>, first: number): Listener {
  const opened: number[] = [];
  return (event, { line, result }) => {
    if (event === 'open') opened.push(line);
    else {
      const start = first + (opened.pop() ?? 0);
      if (typeof result === 'object' && result && !lines.has(result)) lines.set(result, start);
    }
  };
}

/** Written out in full, a document weighs no more than its text, unless aliases multiply it. */
function refuseExpansion(document: unknown, allowance: number): void {
  let weight = 0;
  const weigh = (value: unknown, depth: number): void => {
    if (depth > MAX_DEPTH) throw tooDeep();
    weight += typeof value === 'string' ? value.length + 1 : 1;
    if (weight > allowance) throw tooLarge();
    if (typeof value !== 'object' || !value) return;
    if (!Array.isArray(value)) weight += Object.keys(value).join('').length;
    for (const child of Object.values(value)) weigh(child, depth + 1);
  };
  weigh(document, 0);
}

function tooDeep(): CannotTell {
  return new CannotTell(`the YAML nests deeper than ${MAX_DEPTH} levels`);
}

function tooLarge(): CannotTell {
  return new CannotTell(`YAML aliases add more than ${MAX_ALIAS_GROWTH / 1024} KiB`);
}
