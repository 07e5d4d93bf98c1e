import { isRecord } from './shape.ts';

/** A node as js-yaml's listener sees it when it closes. */
interface ParsedNode {
  readonly result: unknown;
  readonly tag?: string | null;
}

export type Listener = (event: 'open' | 'close', state: ParsedNode & { line: number }) => void;

/**
 * In YAML, a mapping's own key always beats a merged one. Kubernetes' library takes them in the
 * order written, so a `<<:` overrides the keys above it. This corrects each mapping as it closes.
 */
export function mergeInOrder(): Listener {
  const open: ParsedNode[][] = [];
  return (event, { result, tag }) => {
    if (event === 'open') open.push([]);
    else {
      const children = open.pop() ?? [];
      if (isRecord(result) && children.some(isMergeKey)) remerge(result, children);
      open.at(-1)?.push({ result, tag });
    }
  };
}

function isMergeKey(node: ParsedNode | undefined): boolean {
  return node?.tag === 'tag:yaml.org,2002:merge';
}

/** @param children Keys and values by turns. They are read backwards, since the last one wins. */
function remerge(mapping: Record<string, unknown>, children: readonly ParsedNode[]): void {
  const settled = new Set<string>();
  for (let at = children.length - 2 - (children.length % 2); at >= 0; at -= 2) {
    const [key, value] = children.slice(at, at + 2);
    const sources = isMergeKey(key) ? [value?.result].flat().filter(isRecord) : [];
    for (const [name, merged] of sources.flatMap((source) => Object.entries(source))) {
      if (!settled.has(name)) mapping[name] = merged;
      settled.add(name);
    }
    if (typeof key?.result === 'string') settled.add(key.result);
  }
}
