import type { Manifest } from '../view/files/manifests.ts';
import { Overlay } from '../view/overlay.ts';
import { nodePools } from '../hypershift/node-pools.ts';
import { CannotTell, unlessCannotTell } from '../kube/cannot-tell.ts';
import { Kinds, type Kind } from '../kube/kinds.ts';
import { keyOf, readObject, type KubeObject } from '../kube/object.ts';
import type { View } from '../view/view.ts';
import { OWN_PREFIX } from '../mco/machine-configs.ts';
import { ownRequest, type Request, type Result } from '../engine/decision.ts';
import type { Policy } from '../engine/policy.ts';
import { Report } from './report.ts';
import { review } from '../engine/review.ts';
import { assumedPool, assumedVersion, listedConfigMaps, withRelease } from './stand-ins.ts';

/** So that each object finds what it refers to, whatever the order of the files. */
const APPLY_ORDER: readonly Kind[] = [
  Kinds.MachineConfigPool,
  Kinds.ConfigMap,
  Kinds.MachineConfig,
  Kinds.KubeletConfig,
  Kinds.Node,
  Kinds.NodePool,
];

export interface CheckOptions {
  readonly policy: Policy;
  readonly time: Date;
  /** The view is a cluster's, so a ConfigMap that no NodePool in it references has none. */
  readonly live: boolean;
  /** Stands in for the release of the cluster and of its NodePools. */
  readonly release?: string | undefined;
}

/** What the webhook would say if the manifests were applied, one after another. */
export async function checkApply(
  manifests: readonly Manifest[],
  base: View,
  options: CheckOptions,
): Promise<Report> {
  const run = new Run(base, options);
  const storedPools = await unlessCannotTell(base.cached(nodePools));
  const listed = listedConfigMaps([
    ...(storedPools?.all() ?? []),
    ...manifests
      .filter(({ kind }) => kind === Kinds.NodePool)
      .map(({ object }) => nodePools.reduce(object)),
  ]);

  const configMaps = manifests.filter(({ kind }) => kind === Kinds.ConfigMap);
  const lastOfName = new Map(configMaps.map((each) => [keyOf(each.object.metadata), each]));

  for (const pool of options.release ? (storedPools?.all() ?? []) : []) {
    const reached = [...listedConfigMaps([pool])].some((key) => lastOfName.has(key));
    const stored = reached && (await unlessCannotTell(base.fetch(Kinds.NodePool, pool)));
    if (stored) run.view.write(withRelease(stored, options.release));
  }

  const ordered = manifests.toSorted(
    (a, b) => APPLY_ORDER.indexOf(a.kind) - APPLY_ORDER.indexOf(b.kind),
  );
  for (const manifest of ordered) {
    const { kind } = manifest;
    const stored = await unlessCannotTell(base.fetch(kind, manifest.object.metadata));
    const object = withRelease(applied(manifest.object, stored, options), options.release);
    // With no stored pool to be seen, a ConfigMap is judged through the pool that lists it.
    if (storedPools || kind !== Kinds.ConfigMap) {
      await run.judge(manifest, {
        ...ownRequest(stored ? 'UPDATE' : 'CREATE', kind, object, options.time),
        oldObject: stored,
      });
    }
    run.write(manifest, object);

    if (kind !== Kinds.ConfigMap) continue;
    const key = keyOf(object.metadata);
    // Of several with one name, as in a folder for each cluster, the run's pools see only the last.
    if (listed.has(key) ? lastOfName.get(key) === manifest : options.live) continue;
    const pool = assumedPool(object, options.release);
    if (pool) await run.judge(manifest, ownRequest('CREATE', Kinds.NodePool, pool, options.time));
  }
  return run.report;
}

/** What the webhook would say if the objects were deleted, in the order given. */
export async function checkDelete(
  manifests: readonly Manifest[],
  base: View,
  options: CheckOptions,
): Promise<Report> {
  const run = new Run(base, options);
  for (const manifest of manifests) {
    const { kind, object } = manifest;
    // A manifest has no uid and no owner. Where the stored object is not to be had, it must do.
    const stored = await base.fetch(kind, object.metadata).catch((error: unknown) => {
      if (error instanceof CannotTell) return object;
      throw error;
    });
    if (!stored) run.report.addGap(`${kind.kind} ${keyOf(object.metadata)} does not exist`);
    else if (await run.judge(manifest, ownRequest('DELETE', kind, stored, options.time))) {
      run.view.write(stored, true);
    }
  }
  return run.report;
}

/** The manifest, with what the API server and an earlier `oc annotate` have put on the stored object. */
function applied(
  manifest: KubeObject,
  stored: KubeObject | undefined,
  { live }: CheckOptions,
): KubeObject {
  // The API server drops a new object's status. Away from a cluster, it is the best there is.
  if (!stored) return live ? { ...manifest, status: undefined } : manifest;
  const { uid, deletionTimestamp, ownerReferences, annotations } = stored.metadata;
  const overrides = Object.entries(annotations).filter(([key]) => key.startsWith(OWN_PREFIX));
  const metadata = {
    ...manifest.metadata,
    uid,
    deletionTimestamp,
    ownerReferences,
    annotations: { ...Object.fromEntries(overrides), ...manifest.metadata.annotations },
  };
  return readObject({ ...manifest, metadata, status: stored.status });
}

class Run {
  readonly report = new Report();
  readonly view: Overlay;
  readonly #configMaps = new Map<string, Manifest>();

  constructor(
    base: View,
    private readonly options: CheckOptions,
  ) {
    this.view = new Overlay(base, (cause) => this.report.addGap(cause));
    if (options.release) this.view.write(assumedVersion(options.release));
  }

  write(manifest: Manifest, object: KubeObject): void {
    this.view.write(object);
    if (manifest.kind === Kinds.ConfigMap) this.#configMaps.set(keyOf(object.metadata), manifest);
  }

  /** Returns whether the write would be allowed. */
  async judge(manifest: Manifest, request: Request): Promise<boolean> {
    const inRun = (name = ''): Manifest | undefined =>
      this.#configMaps.get(keyOf({ ...request, name }));
    const mayQuote = (configMap: string): boolean => inRun(configMap) !== undefined;
    const { policy } = this.options;
    const { verdict, results } = await review({ ...request, mayQuote }, this.view, policy);
    for (const result of results) {
      // A fault in a payload is shown where it can be mended.
      this.#record(
        result,
        (request.kind === Kinds.NodePool && inRun(result.configMap)) || manifest,
      );
    }
    return verdict !== 'denied';
  }

  #record(result: Result, manifest: Manifest): void {
    const { name, namespace } = manifest.object.metadata;
    const subject = {
      object: { kind: manifest.kind.kind, namespace, name },
      file: manifest.file,
      line: manifest.lineOf(result.field),
    };
    this.report.addResult(result, subject);
  }
}
