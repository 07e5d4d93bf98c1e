import { Command, Option } from 'commander';
import { machineConfigs } from '../kinds/machine-configs.ts';
import { pools } from '../kinds/pools.ts';
import { describeFailure, hasStatus } from '../kube/client/api-client.ts';
import type { ClusterChoice } from '../kube/client/kubeconfig.ts';
import { pathOf } from '../kube/client/paths.ts';
import { readObject, type KubeObject } from '../kube/object.ts';
import { specOf } from '../mco/machine-config-spec.ts';
import { poolInName } from '../mco/names.ts';
import { flawInCopy, NODE_COPY, restored } from '../mco/restoration.ts';
import { shellQuote } from '../text/escape.ts';
import { count } from '../text/phrases.ts';
import { documentsIn, objectsIn } from '../view/files/documents.ts';
import { describeFileError, entriesAt } from '../view/files/entries.ts';
import { ApiView } from '../view/live/api-view.ts';
import { describeReferrers, readReferences } from '../view/referrers.ts';
import { CONSISTENT } from '../view/view.ts';
import { connect } from './connect.ts';
import { clusterOptions, examples, withOptions } from './options.ts';
import { aligned } from './terminal.ts';

const AFTERWARDS = [
  'This drains and reboots nothing by itself. Daemons retry within a minute, and a rollout that was stuck then goes on.',
  'During an upgrade, "controller version mismatch" and "osImageURL mismatch" are normal until every master has updated. Do not edit the annotations.',
];

export function restoreCommand(): Command {
  return withOptions(
    new Command('restore'),
    new Option(
      '-f, --filename <file>',
      "a node's copy, a saved manifest, or - for standard input",
    ).makeOptionMandatory(),
    new Option('--confirm', 'create it; without this, only print the plan'),
    ...clusterOptions(),
  )
    .description("Re-create a lost rendered config from a node's copy")
    .addHelpText(
      'after',
      examples(
        `oc debug -q node/master-0 -- chroot /host cat ${NODE_COPY} | poolguard restore -f -`,
        'poolguard restore -f rendered-master-354cc984.yaml --confirm',
      ),
    )
    .action(run);
}

async function run(flags: ClusterChoice & { filename: string; confirm?: true }): Promise<void> {
  const copy = await readCopy(flags.filename);
  const flaw = flawInCopy(copy);
  if (flaw) throw new Error(flaw);

  const { name, owner } = machineConfigs.transform(copy);
  const api = await connect(flags);
  const view = new ApiView(api);
  const pool = (await view.list(pools, CONSISTENT)).get({
    name: owner?.name ?? poolInName(name) ?? '',
  });
  const liveOwner = pool?.terminating ? undefined : pool;
  const referrers = describeReferrers((await readReferences(view, CONSISTENT)).referrersOf(name));

  // A plan is a dry run, so that it fails wherever the real thing would.
  const path = pathOf(machineConfigs) + (flags.confirm ? '' : '?dryRun=All');
  await api
    .json(path, { method: 'POST', body: restored(copy, liveOwner) })
    .catch((error: unknown) => {
      const exists =
        'it exists, and restore never overwrites. A node in the middle of an update holds its newer config';
      throw new Error(
        `cannot create ${shellQuote(name)}: ${hasStatus(error, 409) ? exists : describeFailure(error)}`,
      );
    });

  const { storage, systemd } = specOf(copy).ignition.config;
  const facts = [
    [
      '  Contents:',
      `${count(storage?.files?.length ?? 0, 'file')}, ${count(systemd?.units?.length ?? 0, 'unit')}`,
    ],
    [
      '  Owner:',
      liveOwner
        ? `MachineConfigPool ${shellQuote(liveOwner.name)}`
        : 'none, since its pool is gone or going',
    ],
    ...(referrers.length > 0 ? referrers : ['nothing that could be seen']).map((line, index) => [
      index === 0 ? '  Needed by:' : '',
      line,
    ]),
  ];
  console.log(
    `${flags.confirm ? 'Created' : 'Would create'} MachineConfig ${shellQuote(name)}\n${aligned(facts)}\n`,
  );
  console.log(
    [
      ...AFTERWARDS,
      flags.confirm
        ? 'To check: poolguard audit'
        : 'Nothing was changed. To create it, add --confirm.',
    ].join('\n'),
  );
}

async function readCopy(path: string): Promise<KubeObject> {
  for await (const entry of entriesAt(path)) {
    if (entry.inside) break;
    try {
      // A capture of `oc debug` may have its chatter around the node's one line of JSON.
      const text = await entry.text();
      const json = /^Starting pod\/[^]*?^(\{".*\})/m.exec(text)?.[1];
      // The daemon's copy has no kind.
      const found = [...documentsIn(json ?? text)]
        .flatMap(objectsIn)
        .filter(({ kind, metadata }) => metadata && (kind ?? 'MachineConfig') === 'MachineConfig');
      if (found.length === 1) return readObject(found[0], 'the MachineConfig');
      throw new Error(`it holds ${count(found.length, 'MachineConfig')}, and restore takes one`);
    } catch (error) {
      throw new Error(`cannot read ${entry.path}: ${describeFileError(error)}`, { cause: error });
    }
  }
  throw new Error(`${path} is a folder, and restore takes one file`);
}
