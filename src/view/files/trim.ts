import { Kinds, type Kind } from '../../kube/kinds.ts';
import { LAST_APPLIED, type KubeObject } from '../../kube/object.ts';
import { isRecord } from '../../kube/shape.ts';
import { Annotation, isRenderedConfig } from '../../mco/names.ts';
import type { Place } from './layout.ts';

/** Drops what no rule reads, which is nearly all of a dump's weight. */
export function trim(
  object: KubeObject,
  kind: Kind,
  { guest }: Place,
  keepWhole: ReadonlySet<string> | undefined,
): KubeObject {
  // A guest's config annotations mean nothing beside the management cluster's MachineConfigs.
  const isKept = (key: string): boolean =>
    guest ? key === Annotation.state || key === Annotation.reason : key !== LAST_APPLIED;
  const annotations = Object.fromEntries(
    Object.entries(object.metadata.annotations).filter(([key]) => isKept(key)),
  );
  const { apiVersion, spec } = object;
  const metadata = { ...object.metadata, annotations };
  const bare = { apiVersion, kind: object.kind, metadata };

  if (kind === Kinds.Node) return bare;
  if (kind !== Kinds.MachineConfig || !isRecord(spec) || !isRecord(spec.config)) {
    return { ...object, metadata };
  }

  const { storage, passwd } = spec.config;
  // An Insights archive has null in place of both.
  const stripped =
    isRecord(storage) && storage.files === null && isRecord(passwd) && passwd.users === null;
  if (!isRenderedConfig(metadata) || keepWhole?.has(metadata.name)) {
    return { ...bare, spec, stripped };
  }
  const withoutFiles = isRecord(storage) ? { ...storage, files: [] } : undefined;
  const config = { ...spec.config, storage: withoutFiles, systemd: undefined };
  return { ...bare, spec: { ...spec, config }, stripped };
}
