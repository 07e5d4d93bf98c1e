import { Kinds } from '../kube/kinds.ts';
import type { Resource } from '../kube/resource.ts';
import type { StringMap } from '../kube/shape.ts';
import { Annotation, isBuiltInPool, poolInName } from './names.ts';
import { referenceKey } from './reference-keys.ts';

export const NODE_REFERENCES = ['currentConfig', 'desiredConfig', 'firstPivotConfig'] as const;

export interface Node {
  readonly name: string;
  readonly currentConfig: string;
  readonly desiredConfig: string;
  /** Empty once MCO no longer reads it. */
  readonly firstPivotConfig: string;
  readonly state: string;
  /** The daemon's free text, which may quote file contents: match on it, never show it. */
  readonly reason: string;
}

const MAX_REASON = 1024;

export const nodes: Resource<Node> = {
  id: 'nodes',
  kind: Kinds.Node,
  metadataOnly: true,
  onlyAnnotations: Object.values(Annotation),
  reduce: ({ metadata: { name, annotations } }) => ({
    name,
    currentConfig: annotations[Annotation.currentConfig] ?? '',
    desiredConfig: annotations[Annotation.desiredConfig] ?? '',
    firstPivotConfig: pendingFirstPivot(annotations),
    state: annotations[Annotation.state] || 'Done',
    reason: annotations[Annotation.reason]?.slice(0, MAX_REASON) ?? '',
  }),
  indexKeys: (node) =>
    NODE_REFERENCES.filter((field) => node[field]).map((field) => referenceKey(field, node[field])),
};

/** MCO reads it only to label a node that booted straight into a custom pool. */
function pendingFirstPivot(annotations: StringMap): string {
  const config = annotations[Annotation.firstPivotConfig];
  if (!config || Annotation.customPoolLabelsApplied in annotations) return '';
  return isBuiltInPool(poolInName(config) ?? '') ? '' : config;
}

export function isDegraded({ state }: Node): boolean {
  return state === 'Degraded' || state === 'Unreconcilable';
}
