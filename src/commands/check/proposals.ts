import { sourceOf } from '../../hypershift/source.ts';
import { configMaps } from '../../kinds/config-maps.ts';
import type { Kind } from '../../kinds/kind.ts';
import { keyOf, peek, type KubeObject, type Named } from '../../kube/object.ts';
import { isRecord } from '../../kube/shape.ts';
import type { Finding } from '../../rules/finding.ts';
import { RULES } from '../../rules/index.ts';
import { refusedByApiServer } from '../../rules/validation/api-fields.ts';
import { messageOf, shellQuote } from '../../text/escape.ts';
import type { Document } from '../../view/files/documents.ts';
import type { Manifest, Skipped } from '../../view/files/manifests.ts';
import { admit } from '../../view/files/objects.ts';
import { showsSign } from '../../view/files/signs.ts';
import { howToRender } from '../../view/files/templates.ts';

/** The kinds that some rule reviews. Manifests of the other known kinds only inform them. */
export const JUDGED_KINDS: readonly Kind[] = [
  ...new Set(RULES.flatMap(({ on }) => on.map(({ kind }) => kind))),
];

/** A manifest, as the API server would take it in. */
export interface Proposal extends Manifest {
  readonly ref: Required<Named>;
  /** Undefined if it is too far from the shape of its kind to be read. */
  readonly object: KubeObject | undefined;
  /** What `oc apply` would say before any webhook is asked. */
  readonly refusals: readonly Finding[];
  /** An application's ConfigMap is not, and nor is a kind that no rule reviews. */
  readonly isOurs: boolean;
  /** Why it cannot be judged in full as it stands, if it cannot. */
  readonly skipped: Skipped | undefined;
}

/** @param namespace For a manifest that names none. */
export function propose(manifest: Manifest, namespace: string): Proposal {
  const { kind, document, file, intent, placeholders } = manifest;
  const metadata = isRecord(document.metadata) ? document.metadata : {};
  const ref = {
    name: peek(document, 'name') ?? '',
    namespace: kind.namespaced ? (namespaceOf(manifest) ?? namespace) : '',
  };
  const placed = { ...document, metadata: { ...metadata, namespace: ref.namespace } };
  const object = tryAdmit(withStringLabels(placed) as Document, kind);
  const isOurs = kind === configMaps ? holdsPayload(manifest, object) : JUDGED_KINDS.includes(kind);
  const isWritten = isOurs && (intent === 'replace' || intent === 'merge');
  const refusals = isWritten ? refusedByApiServer(kind, document) : [];
  const proposal = { ...manifest, ref, isOurs, refusals, object: asObject(object) };
  const skip = (reason: string, failsRun = false): Proposal => ({
    ...proposal,
    skipped: { file, line: manifest.line, reason, failsRun },
  });

  const flaw = [object, kind === configMaps && !isOurs && tryAdmit(placed, kind)].find(isError);
  if (!isOurs) {
    const failsRun = flaw && kind === configMaps && !file.inside && placeholders.length === 0;
    return failsRun ? skip(messageOf(flaw), true) : { ...proposal, skipped: undefined };
  }
  if (intent === 'patch') {
    const reason = 'it is a patch; check what is built from it';
    return { ...proposal, object: undefined, skipped: { file, reason, failsRun: false } };
  }
  if (placeholders.length > 0) {
    return skip(howToRender(file.path, file.text ?? ''));
  }
  if (flaw) return skip(messageOf(flaw), refusals.length === 0);
  if (!ref.name && intent !== 'replace') {
    return { ...skip(`it is about every ${kind.kind}, and names none`), object: undefined };
  }
  return { ...proposal, skipped: undefined };
}

export function namespaceOf({ document: { metadata } }: Manifest): string | undefined {
  const namespace = isRecord(metadata) && metadata.namespace;
  return typeof namespace === 'string' && namespace ? namespace : undefined;
}

/** The same for two manifests of one object. */
export function identityOf({ kind, ref }: { kind: { kind: string }; ref: Named }): string {
  return `${kind.kind} ${shellQuote(keyOf(ref))}`;
}

function tryAdmit(document: Document, kind: Kind): KubeObject | Error {
  try {
    return admit(document, kind);
  } catch (error) {
    return error as Error;
  }
}

function isError(value: unknown): value is Error {
  return value instanceof Error;
}

function asObject(admitted: KubeObject | Error): KubeObject | undefined {
  return isError(admitted) ? undefined : admitted;
}

function holdsPayload({ document: { data } }: Manifest, admitted: KubeObject | Error): boolean {
  if (isError(admitted)) {
    const { config, tuning } = isRecord(data) ? data : {};
    return showsSign(JSON.stringify([config, tuning]), JUDGED_KINDS);
  }
  return sourceOf(admitted).holdsPayload('config') || sourceOf(admitted).holdsPayload('tuning');
}

const STRING_VALUED = ['labels', 'annotations', 'matchLabels', 'values', 'nodeLabels'];
/** These have rules of their own, or nothing to do with labels. */
const LEFT_ALONE = ['config', 'kubeletConfig', 'status', 'data'];

/** With `true` and `1` quoted, as the refusal advises, so that the rest can be judged in the same run. */
function withStringLabels(value: unknown, quoting = false): unknown {
  if (Array.isArray(value)) return value.map((item) => withStringLabels(item, quoting));
  if (!isRecord(value)) {
    return quoting && ['number', 'boolean'].includes(typeof value) ? String(value) : value;
  }
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) =>
      !quoting && LEFT_ALONE.includes(key)
        ? [key, child]
        : [key, withStringLabels(child, quoting || STRING_VALUED.includes(key))],
    ),
  );
}
