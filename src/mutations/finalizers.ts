import type { Logger } from 'pino';
import { describeFailure, hasStatus, type ApiClient } from '../cluster/api-client.ts';
import type { LiveCluster } from '../cluster/live-cluster.ts';
import { pathOf } from '../cluster/paths.ts';
import { jitter, pause } from '../cluster/timing.ts';
import { allows, readOverride } from '../engine/override.ts';
import type { Mode } from '../engine/policy.ts';
import { unlessCannotTell } from '../kube/cannot-tell.ts';
import { Kinds } from '../kube/kinds.ts';
import type { ClusterView } from '../kube/view.ts';
import { findHolders } from '../mco/holders.ts';
import { FINALIZER, machineConfigs, type MachineConfig } from '../mco/machine-configs.ts';
import { isRendered } from '../mco/names.ts';
import { renderedConfigInUse } from '../rules/rendered-config-in-use.ts';

const PASS_EVERY_MS = 1500;
const PASS_AFTER_FAILURE_MS = 15_000;
const READ_BUDGET_MS = 10_000;
/** So that a first pass over a thousand configs does not keep releases waiting. */
const ADDS_PER_PASS = 50;

export function hasFinalizer(config: MachineConfig): boolean {
  return config.finalizers.includes(FINALIZER);
}

/**
 * Writes only if the config is still as it was read, so other finalizers are safe, and replicas
 * need no leader. Returns false if it has changed or gone.
 */
export async function setFinalizer(
  api: ApiClient,
  config: MachineConfig,
  present: boolean,
): Promise<boolean> {
  const others = config.finalizers.filter((name) => name !== FINALIZER);
  const finalizers = present ? [...others, FINALIZER] : others;
  try {
    await api.json(pathOf(Kinds.MachineConfig, config), {
      method: 'PATCH',
      accept: 'application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1',
      body: { metadata: { resourceVersion: config.resourceVersion, finalizers } },
    });
    return true;
  } catch (error) {
    if (hasStatus(error, 404, 409)) return false;
    throw error;
  }
}

/** Gives rendered configs the finalizer, and takes it from deleted ones that nothing needs. */
export async function keepFinalizers(
  cluster: LiveCluster,
  mode: Mode,
  log: Logger,
  stop: AbortSignal,
): Promise<void> {
  while (!stop.aborted) {
    try {
      await pass(cluster, mode, log);
      await pause(jitter(PASS_EVERY_MS), stop);
    } catch (error) {
      log.warn({ cause: describeFailure(error) }, 'finalizers not updated');
      await pause(jitter(PASS_AFTER_FAILURE_MS), stop);
    }
  }
}

async function pass(cluster: LiveCluster, mode: Mode, log: Logger): Promise<void> {
  const view = cluster.viewFor(READ_BUDGET_MS);
  const configs = (await unlessCannotTell(view.cached(machineConfigs)))?.all() ?? [];

  for (const config of configs.filter((each) => each.terminating && hasFinalizer(each))) {
    const cause = await causeToRelease(config, view);
    if (cause && (await setFinalizer(cluster.api, config, false))) {
      log.info({ name: config.name, cause }, 'finalizer released');
    }
  }

  if (mode === 'audit') return;
  const bare = configs.filter(
    (each) => isRendered(each.name) && !each.terminating && !hasFinalizer(each),
  );
  for (const config of bare.slice(0, ADDS_PER_PASS)) await setFinalizer(cluster.api, config, true);
}

async function causeToRelease(
  config: MachineConfig,
  view: ClusterView,
): Promise<string | undefined> {
  if (allows(readOverride(config.ownAnnotations, new Date()), renderedConfigInUse.id))
    return 'overridden';
  const holders = await unlessCannotTell(findHolders(view, config.name));
  return holders?.length === 0 ? 'unreferenced' : undefined;
}
