import { basename, dirname, join } from 'node:path';
import * as v from 'valibot';
import { HYPERSHIFT_GROUP } from '../../hypershift/names.ts';
import { kindOf, KINDS } from '../../kinds/index.ts';
import type { Kind } from '../../kinds/kind.ts';
import { apiVersionOf } from '../../kube/api-resource.ts';
import type { KubeObject } from '../../kube/object.ts';
import { isRecord, list } from '../../kube/shape.ts';
import { MCO_GROUP } from '../../mco/names.ts';
import { documentsIn, isManifestFile, objectsIn, typeOf, type Document } from './documents.ts';
import { describeFileError, entriesAt } from './entries.ts';
import { admit } from './objects.ts';

export interface Manifest {
  readonly kind: Kind;
  readonly object: KubeObject;
  readonly file: string;
  /** The line of the innermost mapping or list on the way to a field. */
  lineOf(field?: string): number;
}

export interface Manifests {
  readonly manifests: Manifest[];
  readonly broken: string[];
  /** Files that a kustomization lists as patches. Alone, each would look like an incomplete object. */
  readonly patches: string[];
}

const patchList = list(v.union([v.string(), v.object({ path: v.optional(v.string()) })]));
const kustomization = v.object({ patches: patchList, patchesStrategicMerge: patchList });

/** Reads the objects of the kinds that poolguard knows from files, folders or standard input. */
export async function loadManifests(paths: readonly string[]): Promise<Manifests> {
  const manifests: Manifest[] = [];
  const broken: string[] = [];
  const patchFiles = new Set<string>();
  let documents = 0;

  for (const path of paths) {
    for await (const entry of entriesAt(path)) {
      if (entry.inside && !isManifestFile(entry.inside)) continue;
      const lines = new WeakMap<object, number>();
      try {
        for (const document of documentsIn(await entry.text(), lines)) {
          documents++;
          for (const patch of patchesIn(document, entry.path)) patchFiles.add(patch);
          for (const item of objectsIn(document)) {
            try {
              manifests.push(...toManifest(item, entry.path, lines));
            } catch (error) {
              broken.push(`${entry.path}:${lines.get(item) ?? 1}: ${describeFileError(error)}`);
            }
          }
        }
      } catch (error) {
        broken.push(`${entry.path}: ${describeFileError(error)}`);
      }
    }
  }
  // In a pipeline, empty input means that the command before this one failed.
  if (documents === 0 && broken.length === 0) {
    throw new Error(`there is no manifest in ${paths.join(', ').replace(/^-$/, 'standard input')}`);
  }

  const patches = manifests.map(({ file }) => file).filter((file) => patchFiles.has(join(file)));
  return { manifests: manifests.filter(({ file }) => !patches.includes(file)), broken, patches };
}

function toManifest(item: Document, file: string, lines: WeakMap<object, number>): Manifest[] {
  const kind = kindOf(typeOf(item));
  if (!kind) {
    refuseMisspelling(item);
    return [];
  }
  const lineOf = (field = ''): number => {
    let value: unknown = item;
    let line = lines.get(item) ?? 1;
    for (const step of field.match(/[^.[\]]+/g) ?? []) {
      value = isRecord(value) || Array.isArray(value) ? (value as Document)[step] : undefined;
      if (typeof value === 'object' && value) line = lines.get(value) ?? line;
    }
    return line;
  };
  return [{ kind, object: admit(item, kind), file, lineOf }];
}

/** Another kind is none of our business, but one of ours that is misspelt must not pass unseen. */
function refuseMisspelling(item: Document): void {
  const { apiVersion, kind } = typeOf(item);
  if (!kind && [MCO_GROUP, HYPERSHIFT_GROUP].some((group) => apiVersion.startsWith(`${group}/`))) {
    throw new Error('it has no kind');
  }
  const letters = (text: string): string =>
    text
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[^a-z]/g, '');
  const meant = KINDS.find((known) => letters(known.kind) === letters(kind));
  // A group's letters come first, and the version's "v" after them.
  if (
    meant &&
    ['', letters(meant.group)].includes(letters(apiVersion).replace(/v(beta|alpha)?$/, ''))
  ) {
    throw new Error(`it should have kind ${meant.kind} and apiVersion ${apiVersionOf(meant)}`);
  }
}

function patchesIn(document: Document, file: string): string[] {
  const parsed =
    /^kustomization\.ya?ml$/.test(basename(file)) && v.safeParse(kustomization, document);
  if (!parsed || !parsed.success) return [];
  return Object.values(parsed.output)
    .flat()
    .map((patch) => join(dirname(file), typeof patch === 'string' ? patch : (patch.path ?? '')));
}
