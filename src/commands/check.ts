import type { JudgedFinding } from '../engine/judge.ts';
import type { Policy } from '../engine/policy.ts';
import { requestFor, review } from '../engine/review.ts';
import { configMaps } from '../kinds/config-maps.ts';
import { KINDS } from '../kinds/index.ts';
import { indexerOf } from '../kinds/kind.ts';
import { OWN_PREFIX } from '../kinds/machine-configs.ts';
import { CannotTell, unlessCannotTell } from '../kube/cannot-tell.ts';
import { keyOf, type KubeObject, type Named } from '../kube/object.ts';
import { planPools } from '../planner/plan-pools.ts';
import type { Context, ReviewContext } from '../rules/rule.ts';
import type { Manifest } from '../view/files/manifests.ts';
import { Overlay, type Change } from '../view/overlay.ts';
import type { View } from '../view/view.ts';
import { Report, type Position } from './report.ts';

export interface CheckOptions extends Context {
  readonly policy: Policy;
  /** The manifests name objects to delete, in the order given. */
  readonly delete?: boolean | undefined;
}

type ManifestChange = Change & { readonly manifest: Manifest };

/** What the webhook would say if the manifests were applied, or deleted, one after another. */
export async function check(
  manifests: readonly Manifest[],
  stored: View,
  { policy, ...options }: CheckOptions,
): Promise<Report> {
  const report = new Report();
  const changes = options.delete
    ? await deletes(manifests, stored, report)
    : await writes(manifests, stored, options);
  const base = withKindsOf(changes, stored, report);
  const [view, afterAll] = [new Overlay(base), new Overlay(base, changes)];

  const written = new Map<string, Manifest>();
  const inRun = (kind: string, ref: Named): Manifest | undefined =>
    written.get(`${kind} ${keyOf(ref)}`);
  let plans: ReturnType<ReviewContext['plans']> | undefined;
  const context = {
    ...options,
    afterAll,
    plans: () => (plans ??= planPools(changes, base, afterAll, options)),
    mayQuote: (ref: Named) => inRun(configMaps.kind, ref) !== undefined,
  };

  for (const { manifest, ...change } of changes) {
    written.set(`${change.kind.kind} ${keyOf(change.object.metadata)}`, manifest);
    const { verdict, findings, bugs } = await review(
      requestFor(change, options.now),
      view,
      policy,
      context,
    );
    // A fault in a payload is shown where it can be mended.
    const placed = findings.map((finding) =>
      inManifest(
        finding,
        (finding.object && inRun(finding.object.kind, finding.object)) ?? manifest,
      ),
    );
    report.addJudgement({ findings: placed, bugs });
    if (change.operation !== 'DELETE' || verdict !== 'denied') view.apply(change);
  }
  return report;
}

function inManifest(finding: JudgedFinding, manifest: Manifest): JudgedFinding & Position {
  const { name, namespace } = manifest.object.metadata;
  const object = { kind: manifest.kind.kind, namespace, name };
  return { ...finding, object, file: manifest.file, line: manifest.lineOf(finding.field) };
}

async function writes(
  manifests: readonly Manifest[],
  view: View,
  { source }: Context,
): Promise<ManifestChange[]> {
  const changes: ManifestChange[] = [];
  for (const manifest of manifests.toSorted(
    (a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind),
  )) {
    const { kind, object } = manifest;
    const oldObject = await unlessCannotTell(view.get(kind, object.metadata));
    // The API server drops a new object's status. Away from a cluster, it is the best there is.
    const created = source === 'cluster' ? { ...object, status: undefined } : object;
    changes.push(
      oldObject
        ? { manifest, kind, operation: 'UPDATE', object: replacing(oldObject, object), oldObject }
        : { manifest, kind, operation: 'CREATE', object: created },
    );
  }
  return changes;
}

async function deletes(
  manifests: readonly Manifest[],
  view: View,
  report: Report,
): Promise<ManifestChange[]> {
  const changes: ManifestChange[] = [];
  for (const manifest of manifests) {
    const { kind } = manifest;
    // A manifest has no uid and no owner. Where the stored object is not to be had, it must do.
    const object = await view.get(kind, manifest.object.metadata).catch((error: unknown) => {
      if (error instanceof CannotTell) return manifest.object;
      throw error;
    });
    if (object) changes.push({ manifest, kind, operation: 'DELETE', object });
    else report.addNotChecked(`${kind.kind} ${keyOf(manifest.object.metadata)} does not exist`);
  }
  return changes;
}

/** The manifest, with what the API server and an earlier `oc annotate` have put on the stored object. */
function replacing(stored: KubeObject, manifest: KubeObject): KubeObject {
  const { uid, creationTimestamp, deletionTimestamp, ownerReferences, annotations } =
    stored.metadata;
  const overrides = Object.entries(annotations).filter(([key]) => key.startsWith(OWN_PREFIX));
  const metadata = {
    ...manifest.metadata,
    uid,
    creationTimestamp,
    deletionTimestamp,
    ownerReferences,
    annotations: { ...Object.fromEntries(overrides), ...manifest.metadata.annotations },
  };
  return { ...manifest, metadata, status: stored.status };
}

/** Where nothing is known of a kind that the run writes, what it writes stands for all of them. */
function withKindsOf(changes: readonly Change[], view: View, report: Report): View {
  const written = new Set(
    changes.flatMap(({ operation, kind }) => (operation === 'DELETE' ? [] : kind)),
  );
  return {
    get: (kind, ref) => view.get(kind, ref),
    list: (kind, options) =>
      view.list(kind, options).catch((error: unknown) => {
        if (!(error instanceof CannotTell) || options?.consistent || !written.has(kind))
          throw error;
        report.addNotChecked(error.message);
        return indexerOf(kind);
      }),
  };
}
