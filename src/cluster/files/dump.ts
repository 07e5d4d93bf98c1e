import { kindOf, Kinds, type Kind } from '../../kube/kinds.ts';
import { LAST_APPLIED, type KubeObject } from '../../kube/object.ts';
import { isRecord } from '../../kube/shape.ts';
import { Annotation, isRenderedConfig } from '../../mco/names.ts';
import { Snapshot } from '../snapshot.ts';
import { archiveType, entriesInArchive } from './archive.ts';
import { Collection } from './collection.ts';
import { documentsIn, listedKind, objectsIn, typeOf, type Document } from './documents.ts';
import { describeFileError, entriesAt } from './entries.ts';
import { placeOf, type Place } from './layout.ts';
import { admit } from './objects.ts';

export interface DumpOptions {
  /** Rendered configs whose files and units are wanted. Those of the rest are dropped on arrival. */
  readonly keepWhole?: ReadonlySet<string> | undefined;
  readonly onFile?: () => void;
}

/** Reads a folder, an archive or a file of objects. A broken file is named, and the rest is read. */
export async function loadDump(
  path: string,
  options: DumpOptions = {},
): Promise<{ view: Snapshot; broken: string[] }> {
  const archive = await archiveType(path);
  const collection = new Collection();
  const objects: KubeObject[] = [];
  const broken: string[] = [];

  const take = (document: Document, place: Place, file: string): void => {
    const listed = kindOf({ ...typeOf(document), kind: listedKind(document) ?? '' });
    if (listed && !place.guest) collection.noteList(listed);
    for (const item of objectsIn(document)) {
      // An Insights archive leaves out the kind of what it holds.
      const kind = item.kind ? kindOf(typeOf(item)) : place.kind;
      if (!kind) continue;
      try {
        const object = admit(item, kind);
        if (!object.metadata.name) throw new Error(`a ${kind.kind} has no name`);
        collection.noteObject(kind, object);
        // A copy, because a parsed string keeps the whole of its file in memory.
        objects.push(structuredClone(trim(object, kind, place, options)));
      } catch (error) {
        noteLoss(file, error, kind);
      }
    }
  };
  const noteLoss = (file: string, error: unknown, kind?: Kind, text?: string): void => {
    broken.push(`${file}: ${describeFileError(error)}`);
    collection.noteLoss(file, kind, text);
  };

  for await (const entry of archive ? entriesInArchive(path, archive) : entriesAt(path)) {
    options.onFile?.();
    const place = placeOf(entry.inside);
    if (!place) continue;
    let text: string | undefined;
    try {
      text = await entry.text();
      if (place.kind && !text.trim()) throw new Error('it is empty');
      for (const document of documentsIn(text)) take(document, place, entry.path);
    } catch (error) {
      noteLoss(entry.path, error, place.kind, text);
    }
  }
  return { view: new Snapshot(objects, (kind, extent) => collection.gapIn(kind, extent)), broken };
}

/** Drops what no rule reads, which is nearly all of a dump's weight. */
function trim(
  object: KubeObject,
  kind: Kind,
  { guest }: Place,
  { keepWhole }: DumpOptions,
): KubeObject {
  // A guest's config annotations mean nothing beside the management cluster's MachineConfigs.
  const isKept = (key: string): boolean =>
    guest ? key === Annotation.state || key === Annotation.reason : key !== LAST_APPLIED;
  const annotations = Object.fromEntries(
    Object.entries(object.metadata.annotations).filter(([key]) => isKept(key)),
  );
  const bare = {
    apiVersion: object.apiVersion,
    kind: object.kind,
    metadata: { ...object.metadata, annotations },
  };
  const { spec } = object;

  if (kind === Kinds.Node) return bare;
  const { name } = object.metadata;
  if (
    kind === Kinds.MachineConfig &&
    isRenderedConfig(object.metadata) &&
    !keepWhole?.has(name) &&
    isRecord(spec) &&
    isRecord(spec.config)
  ) {
    const storage = isRecord(spec.config.storage)
      ? { ...spec.config.storage, files: [] }
      : undefined;
    return { ...bare, spec: { ...spec, config: { ...spec.config, storage, systemd: undefined } } };
  }
  return { ...object, ...bare };
}
