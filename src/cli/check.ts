import { Command, InvalidArgumentError, Option } from 'commander';
import { check } from '../commands/check.ts';
import type { Report } from '../commands/report.ts';
import type { Kind } from '../kinds/kind.ts';
import { loadKubeConfig } from '../kube/client/kubeconfig.ts';
import { loadManifests, type Manifest } from '../view/files/manifests.ts';
import { Snapshot } from '../view/snapshot.ts';
import { openView, type Opened, type ViewFlags } from './connect.ts';
import {
  clusterOptions,
  examples,
  fromOption,
  namespaceName,
  outputOption,
  policyFrom,
  ruleOption,
  withOptions,
  type RuleFlags,
} from './options.ts';
import { printReport, type Format } from './print-report.ts';

interface CheckFlags extends ViewFlags, RuleFlags {
  readonly filename: readonly string[];
  readonly delete?: true;
  readonly live?: true;
  readonly release?: string;
  readonly namespace?: string;
}

export function checkCommand(): Command {
  return withOptions(
    new Command('check'),
    new Option('-f, --filename <path>', 'a file, a folder, or - for standard input; repeatable')
      .argParser((path, earlier?: string[]) => [...(earlier ?? []), path])
      .makeOptionMandatory(),
    new Option('--delete', 'judge deleting these objects, instead of applying them'),
    fromOption(),
    new Option('--live', 'judge against the cluster').conflicts('from'),
    new Option('--release <version>', 'the OpenShift release to judge for, such as 4.19').argParser(
      releaseNumber,
    ),
    new Option('-n, --namespace <name>', 'the namespace of manifests that name none').argParser(
      namespaceName,
    ),
    outputOption('json', 'sarif'),
    ruleOption(),
    ...clusterOptions(),
  )
    .description('Say what the webhook would say to these manifests')
    .addHelpText(
      'after',
      examples(
        'kustomize build overlays/prod | poolguard check -f - --release 4.19',
        'poolguard check -f manifests/ --live',
        'poolguard check -f 98-var-partition.yaml --delete --from must-gather/',
      ),
    )
    .action(async (flags: CheckFlags & { output: Format }) => {
      printReport(await checkFiles(flags), flags.output);
    });
}

export async function checkFiles(flags: CheckFlags): Promise<Report> {
  const { manifests, broken, patches } = await loadManifests(flags.filename);
  fillNamespaces(manifests, flags);
  const base = await openBase(flags);
  if (base.isEmpty) {
    const cause = base.broken[0] ?? 'it holds no Nodes, pools, MachineConfigs or NodePools';
    throw new Error(`nothing to check against in ${flags.from ?? ''}: ${cause}`);
  }

  const report = await check(manifests, base.view, {
    policy: policyFrom(flags),
    now: new Date(),
    release: flags.release,
    delete: flags.delete,
    source: flags.live ? 'cluster' : flags.from === undefined ? 'manifests' : 'dump',
  });
  for (const file of base.broken) report.addNotChecked(file);
  for (const file of patches)
    report.addNotChecked(`${file} is a patch; check what kustomize builds`);
  for (const file of broken) report.failures.add(`cannot read ${file}`);
  return report;
}

async function openBase(flags: CheckFlags): Promise<Opened> {
  if (flags.live || flags.from !== undefined) {
    return openView(flags);
  }
  const needsCluster = 'what depends on the cluster needs --live or --from';
  const cause = (kind: Kind): string | undefined => (kind.optional ? undefined : needsCluster);
  return {
    view: new Snapshot([], { ofList: cause, ofObject: cause }),
    broken: [],
  };
}

/** Against a cluster, as kubectl would. Otherwise the manifests are taken to belong together. */
function fillNamespaces(manifests: readonly Manifest[], flags: CheckFlags): void {
  const all = manifests.filter(({ kind }) => kind.namespaced).map(({ object }) => object.metadata);
  const kubeconfig = flags.live && loadKubeConfig(flags);
  const implied = kubeconfig
    ? kubeconfig.getContextObject(kubeconfig.currentContext)?.namespace
    : all.find(({ namespace }) => namespace)?.namespace;
  for (const metadata of all) metadata.namespace ||= flags.namespace ?? implied ?? 'default';
}

function releaseNumber(value: string): string {
  if (/^v?\d+\.\d+([.-][\w.-]+)?$/.test(value)) return value;
  throw new InvalidArgumentError('Write it like 4.19 or 4.19.3.');
}
