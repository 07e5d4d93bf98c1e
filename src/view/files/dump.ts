import { kindOf } from '../../kinds/index.ts';
import type { Kind } from '../../kinds/kind.ts';
import type { KubeObject } from '../../kube/object.ts';
import { Annotation } from '../../mco/names.ts';
import { Snapshot } from '../snapshot.ts';
import { archiveType, entriesInArchive } from './archive.ts';
import { Collection } from './collection.ts';
import { documentsIn, listedKind, objectsIn, typeOf, type Document } from './documents.ts';
import { describeFileError, entriesAt, type Entry } from './entries.ts';
import { placeOf, type Place } from './layout.ts';
import { admit } from './objects.ts';

export interface DumpOptions {
  readonly onFile?: () => void;
}

export interface Dump {
  readonly view: Snapshot;
  /** The files that could not be read, each with its cause. */
  readonly broken: string[];
  readonly isEmpty: boolean;
}

/** What `oc get … > file 2>&1` leaves when it fails. */
const OC_FAILURE = /^(error( from server)?[: ]|unable to connect|the connection to the server)/i;

/** Reads a folder, an archive or a file of objects. A broken file is named, and the rest is read. */
export async function loadDump(path: string, options: DumpOptions = {}): Promise<Dump> {
  const archive = await archiveType(path);
  const reader = new DumpReader();
  for await (const entry of archive ? entriesInArchive(path, archive) : entriesAt(path)) {
    options.onFile?.();
    const place = placeOf(entry.inside);
    if (place) await reader.read(entry, place);
  }
  return reader.finish();
}

class DumpReader {
  readonly #collection = new Collection();
  readonly #objects: KubeObject[] = [];
  readonly #guestNodes: KubeObject[] = [];
  readonly #broken: string[] = [];

  async read(entry: Entry, place: Place): Promise<void> {
    let text: string | undefined;
    try {
      const content = await entry.text();
      if (place.kind ?? place.byHand) {
        if (!content.trim()) throw new Error('it is empty');
        if (OC_FAILURE.test(content)) throw new Error('it holds an error message');
      }
      text = content;
      let useful = false;
      for (const document of documentsIn(text)) {
        if (this.#take(document, place, entry.path)) useful = true;
      }
      if (place.kind && !useful) throw new Error(`it holds no ${place.kind.kind}`);
    } catch (error) {
      this.#noteLoss(entry.path, error, place.kind, text);
    }
  }

  finish(): Dump {
    // The guests go first, so that none hides a Node of the same name that holds a config.
    const objects = [...this.#guestNodes, ...this.#objects];
    const view = new Snapshot(objects, this.#collection);
    return { view, broken: this.#broken, isEmpty: objects.length === 0 };
  }

  /** Returns whether the document is a list, or an object of a known kind. */
  #take(document: Document, place: Place, file: string): boolean {
    const listed = listedKind(document);
    const collected = kindOf({ ...typeOf(document), kind: listed ?? '' });
    if (collected && !place.guest) this.#collection.noteList(collected);

    let known = listed !== undefined;
    for (const item of objectsIn(document)) {
      // An Insights archive leaves out the kind of what it holds.
      const kind = item.kind ? kindOf(typeOf(item)) : place.kind;
      if (!kind) continue;
      known = true;
      try {
        this.#keep(admit(item, kind), kind, place);
      } catch (error) {
        this.#noteLoss(file, error, kind);
      }
    }
    return known;
  }

  #keep(object: KubeObject, kind: Kind, place: Place): void {
    if (!object.metadata.name) throw new Error(`a ${kind.kind} has no name`);
    if (place.guest) this.#collection.noteGuestNode();
    else this.#collection.noteObject(kind, object);
    if (place.guest) this.#guestNodes.push(withoutReferences(object));
    else this.#objects.push(object);
  }

  #noteLoss(file: string, error: unknown, kind?: Kind, text?: string): void {
    this.#broken.push(`${file}: ${describeFileError(error)}`);
    this.#collection.noteLoss(file, kind, text);
  }
}

/** A guest's config annotations mean nothing beside the management cluster's MachineConfigs. */
function withoutReferences(node: KubeObject): KubeObject {
  const annotations = Object.entries(node.metadata.annotations).filter(
    ([key]) => key === Annotation.state || key === Annotation.reason,
  );
  return { ...node, metadata: { ...node.metadata, annotations: Object.fromEntries(annotations) } };
}
