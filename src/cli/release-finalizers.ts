import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import * as v from 'valibot';
import { setFinalizer } from '../controllers/finalizer.ts';
import { FINALIZER, hasFinalizer, machineConfigs } from '../kinds/machine-configs.ts';
import type { ApiClient } from '../kube/client/api-client.ts';
import type { ClusterChoice } from '../kube/client/kubeconfig.ts';
import { pathOf } from '../kube/client/paths.ts';
import { list, read } from '../kube/shape.ts';
import { shellQuote } from '../text/escape.ts';
import { count } from '../text/phrases.ts';
import { ApiView } from '../view/live/api-view.ts';
import { CONSISTENT } from '../view/view.ts';
import { connect } from './connect.ts';
import { clusterOptions, examples, namespaceName, withOptions } from './options.ts';

const PODS = { group: '', plural: 'pods', versions: ['v1'] };
const WEBHOOK_PODS = 'app.kubernetes.io/name=poolguard,app.kubernetes.io/component=webhook';
const POD_WAIT_SECONDS = 120;
const MAX_ROUNDS = 5;

export function releaseFinalizersCommand(): Command {
  const command = new Command('release-finalizers')
    .description(`Remove ${FINALIZER} from every MachineConfig`)
    .option(
      '--wait-for-pods <namespace>',
      "first wait until poolguard's pods there have gone",
      namespaceName,
    )
    .addHelpText(
      'after',
      examples('poolguard release-finalizers   # after switching mutations.finalizer off'),
    )
    .action(run);
  return withOptions(command, ...clusterOptions());
}

async function run(flags: ClusterChoice & { waitForPods?: string }): Promise<void> {
  const api = await connect(flags);
  if (flags.waitForPods) await waitForPods(api, flags.waitForPods);

  let released = 0;
  // Another round catches the configs that changed between the list and the patch.
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const finalized = (await new ApiView(api).list(machineConfigs, CONSISTENT))
      .list()
      .filter(hasFinalizer);
    if (finalized.length === 0) {
      console.log(
        `Removed ${FINALIZER} from ${count(released, 'MachineConfig')}. None has it now.`,
      );
      return;
    }
    for (const config of finalized) {
      if (!(await setFinalizer(api, config, false))) continue;
      released++;
      if (config.terminating) {
        console.log(`${shellQuote(config.name)} was waiting to be deleted, and may now be gone.`);
      }
    }
  }
  throw new Error(`${FINALIZER} keeps coming back: switch mutations.finalizer off first`);
}

async function waitForPods(api: ApiClient, namespace: string): Promise<void> {
  const path = `${pathOf(PODS, { namespace })}?labelSelector=${encodeURIComponent(WEBHOOK_PODS)}`;
  for (let waited = 0; waited < POD_WAIT_SECONDS; waited++) {
    const { items } = read(
      v.object({ items: list(v.unknown()) }),
      await api.json(path),
      'the list of pods',
    );
    if (items.length === 0) return;
    if (waited === 0) {
      console.log(`Waiting for ${count(items.length, 'pod')} in ${namespace} to go.`);
    }
    await sleep(1000);
  }
  throw new Error(`poolguard still has pods in ${namespace}, so no finalizer was removed`);
}
