import { sourceOf } from '../../hypershift/source.ts';
import { apiVersionOf, Kinds, type Kind } from '../../kube/kinds.ts';
import { readObject, type KubeObject } from '../../kube/object.ts';
import { belongsTo } from '../../kube/resource.ts';
import { isRecord } from '../../kube/shape.ts';
import { CACHED_RESOURCES } from '../live/resources.ts';
import type { Document } from './documents.ts';

/**
 * Checks an object from a file as far as any rule will read it, so that one of a wrong shape is
 * refused here, where its file is known, and spoils nothing else.
 */
export function admit(document: Document, kind: Kind): KubeObject {
  const { data } = document;
  const hasPayload = isRecord(data) && ('config' in data || 'tuning' in data);
  const object = readObject(
    {
      ...document,
      apiVersion: apiVersionOf(kind),
      kind: kind.kind,
      data: hasPayload ? data : undefined,
    },
    `a ${kind.kind}`,
  );
  if (kind === Kinds.ConfigMap) sourceOf(object);
  for (const resource of CACHED_RESOURCES) if (belongsTo(resource, object)) resource.reduce(object);
  return object;
}
