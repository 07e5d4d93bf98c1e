import { KINDS } from '../../kinds/index.ts';
import { OWN_PREFIX } from '../../kinds/machine-configs.ts';
import { pools } from '../../kinds/pools.ts';
import { CannotTell, unlessCannotTell } from '../../kube/cannot-tell.ts';
import type { KubeObject } from '../../kube/object.ts';
import { SUFFIX_ANNOTATION } from '../../mco/generated/pool-scoped-config.ts';
import type { Context } from '../../rules/rule.ts';
import { valueAt } from '../../view/files/documents.ts';
import type { Skipped } from '../../view/files/manifests.ts';
import type { Change } from '../../view/overlay.ts';
import type { View } from '../../view/view.ts';
import { isFragment, mergeInto, completed } from './partial.ts';
import { identityOf, type Proposal } from './proposals.ts';

/** A proposal, with the request that it comes to against one cluster. */
export interface Step extends Proposal {
  /** One that is `skipped` is judged for what it does show, and is never applied. */
  readonly change?: Change;
}

/** Writes go first, each after what it refers to. Deletes follow, in the order given. */
export async function stepsFor(
  proposals: readonly Proposal[],
  view: View,
  source: Context['source'],
): Promise<Step[]> {
  const rank = ({ intent, kind }: Proposal): number =>
    intent === 'delete' ? KINDS.length : KINDS.indexOf(kind);
  const steps: Step[] = [];
  const latest = new Map<string, KubeObject>();
  for (const proposal of proposals.toSorted((a, b) => rank(a) - rank(b))) {
    const { object, intent } = proposal;
    let step: Step = proposal;
    if (object && intent === 'delete') step = await deleting(proposal, object, view);
    else if (object) {
      const stored = await unlessCannotTell(view.get(proposal.kind, proposal.ref));
      // The API server drops a new object's status. Away from a cluster, it is the best there is.
      const given = source === 'cluster' ? { ...object, status: undefined } : object;
      step = writing(proposal, given, stored, latest.get(identityOf(proposal)) ?? stored);
    }
    if (step.change && !step.skipped) latest.set(identityOf(step), step.change.object);
    steps.push(step);
  }
  return steps;
}

/** @param latest The stored object, or what an earlier manifest of the run has made of it. */
function writing(
  proposal: Proposal,
  given: KubeObject,
  stored: KubeObject | undefined,
  latest: KubeObject | undefined,
): Step {
  const { kind, intent, file, line } = proposal;
  const write = (object: KubeObject): Step => ({
    ...proposal,
    change: { kind, operation: stored ? 'UPDATE' : 'CREATE', object, oldObject: stored },
  });
  if (latest && intent === 'merge') return write(mergeInto(latest, given));
  if (!isFragment(proposal)) return write(stored ? replacing(stored, given) : given);

  const reason = `it is only a part of ${identityOf(proposal)}, and the rest is not in sight`;
  const skipped: Skipped = proposal.skipped ?? { file, line, reason, failsRun: false };
  return { ...write(completed(given)), skipped };
}

async function deleting(proposal: Proposal, given: KubeObject, view: View): Promise<Step> {
  const { kind, ref, skipped } = proposal;
  // A manifest has no uid and no owner. Where the stored object is not to be had, it must do.
  const object = await view.get(kind, ref).catch((error: unknown) => {
    if (error instanceof CannotTell) return given;
    throw error;
  });
  return object && !skipped
    ? { ...proposal, change: { kind, operation: 'DELETE', object } }
    : proposal;
}

/** The manifest, with what the API server, the operator and an earlier `oc annotate` have put on the stored object. */
function replacing(stored: KubeObject, manifest: KubeObject): KubeObject {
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
  const configuration = stored.kind === pools.kind && valueAt(stored, ['spec', 'configuration']);
  const spec = configuration ? { configuration, ...(manifest.spec as object) } : manifest.spec;
  return { ...manifest, metadata, spec, status: stored.status };
}
