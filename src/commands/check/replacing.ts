import { OWN_PREFIX } from '../../kinds/machine-configs.ts';
import { nodes } from '../../kinds/nodes.ts';
import { pools } from '../../kinds/pools.ts';
import { LAST_APPLIED, type KubeObject } from '../../kube/object.ts';
import { isRecord, type StringMap } from '../../kube/shape.ts';
import { SUFFIX_ANNOTATION } from '../../mco/generated/pool-scoped-config.ts';
import { Annotation, isBuiltInPool } from '../../mco/names.ts';
import { usualPool } from '../../view/known-pools.ts';

/**
 * The manifest, with what the API server, the operator and `oc annotate` have put on the stored
 * object, all of which `oc apply` leaves alone.
 * @param earlier The manifest as it was, if that is known.
 */
export function replacing(
  stored: KubeObject,
  manifest: KubeObject,
  earlier?: KubeObject,
): KubeObject {
  const { uid, creationTimestamp, deletionTimestamp, ownerReferences, annotations } =
    stored.metadata;
  const kept = Object.entries(annotations).filter(
    ([key]) => key.startsWith(OWN_PREFIX) || key === SUFFIX_ANNOTATION,
  );
  const metadata = {
    ...manifest.metadata,
    uid,
    creationTimestamp,
    deletionTimestamp,
    ownerReferences,
    annotations: { ...Object.fromEntries(kept), ...manifest.metadata.annotations },
  };
  const object = { ...manifest, metadata, status: stored.status };
  if (stored.kind === nodes.kind) return replacingNode(stored, object, earlier);
  return stored.kind === pools.kind ? replacingPool(stored, object, earlier) : object;
}

/** The stored labels that `oc apply` leaves alone, because no earlier apply set them. */
function labelsOfOthers({ metadata }: KubeObject, earlier?: KubeObject): StringMap {
  const wasApplied = (key: string): boolean =>
    earlier
      ? key in earlier.metadata.labels
      : (metadata.annotations[LAST_APPLIED] ?? '').includes(`"${key}":`);
  return Object.fromEntries(Object.entries(metadata.labels).filter(([key]) => !wasApplied(key)));
}

/** A copy of a Node, or one that names its built-in role, has all of its labels. Others add some. */
function replacingNode(stored: KubeObject, manifest: KubeObject, earlier?: KubeObject): KubeObject {
  const { labels, annotations } = manifest.metadata;
  const isWhole =
    Annotation.currentConfig in annotations ||
    ['master', 'worker'].some((role) => `node-role.kubernetes.io/${role}` in labels);
  const metadata = {
    ...manifest.metadata,
    labels: { ...(!isWhole && labelsOfOthers(stored, earlier)), ...labels },
    annotations: { ...stored.metadata.annotations, ...annotations },
  };
  return { ...manifest, metadata };
}

const SELECTORS = ['machineConfigSelector', 'nodeSelector'];

/** A repository's master or worker pool often has only the fields that it changes. */
function replacingPool(stored: KubeObject, manifest: KubeObject, earlier?: KubeObject): KubeObject {
  const { name, labels } = stored.metadata;
  const { configuration } = specOf(stored);
  const given = specOf(manifest);
  if (!isBuiltInPool(name)) return { ...manifest, spec: { configuration, ...given } };

  const isPartial = SELECTORS.some((selector) => !given[selector]);
  const others = isPartial ? labelsOfOthers(stored, earlier) : {};
  const selectors = SELECTORS.map((selector) => [selector, specOf(stored)[selector]] as const);
  const kept = Object.entries(labels).filter(
    ([key]) => key in usualPool(name).metadata.labels || key in others,
  );
  return {
    ...manifest,
    metadata: {
      ...manifest.metadata,
      labels: { ...Object.fromEntries(kept), ...manifest.metadata.labels },
    },
    spec: { configuration, ...Object.fromEntries(selectors), ...given },
  };
}

function specOf({ spec }: KubeObject): Record<string, unknown> {
  return isRecord(spec) ? spec : {};
}
