import { Command, InvalidArgumentError, Option } from 'commander';
import { loadManifests, type Manifest } from '../view/files/manifests.ts';
import { loadKubeConfig } from '../kube/client/kubeconfig.ts';
import { Snapshot } from '../view/snapshot.ts';
import { checkApply, checkDelete } from '../commands/check.ts';
import type { Report } from '../commands/report.ts';
import { Kinds } from '../kube/kinds.ts';
import { openView, type Opened, type Source } from './connect.ts';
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
import { COULD_NOT_RUN, errorLine } from './terminal.ts';

interface CheckFlags extends Source, RuleFlags {
  readonly filename: readonly string[];
  readonly delete?: true;
  readonly live?: true;
  readonly release?: string;
  readonly namespace?: string;
}

const NAMESPACED = [Kinds.ConfigMap, Kinds.NodePool, Kinds.HostedCluster];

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
      const { report, broken } = await check(flags);
      if (broken.length === 0 || report.findings.length > 0 || flags.output !== 'text') {
        printReport(report, flags.output, broken);
      }
      for (const file of broken) process.stderr.write(errorLine(`cannot read ${file}`));
      if (broken.length > 0) process.exitCode = COULD_NOT_RUN;
    });
}

export async function check(flags: CheckFlags): Promise<{ report: Report; broken: string[] }> {
  const { manifests, broken, patches } = await loadManifests(flags.filename);
  fillNamespaces(manifests, flags);
  const base = await openBase(flags, manifests);
  if (base.isEmpty) {
    const cause = base.broken[0] ?? 'it holds no Nodes, pools, MachineConfigs or NodePools';
    throw new Error(`nothing to check against in ${flags.from ?? ''}: ${cause}`);
  }

  const options = {
    policy: policyFrom(flags),
    time: new Date(),
    release: flags.release,
    live: flags.live ?? false,
  };
  const report = await (flags.delete ? checkDelete : checkApply)(manifests, base.view, options);
  for (const file of [...broken, ...base.broken]) report.addGap(file);
  for (const file of patches) report.addGap(`${file} is a patch; check what kustomize builds`);
  return { report, broken };
}

async function openBase(flags: CheckFlags, manifests: readonly Manifest[]): Promise<Opened> {
  if (flags.live || flags.from !== undefined) {
    return openView(flags, new Set(manifests.map(({ object }) => object.metadata.name)));
  }
  const needsCluster = 'what depends on the cluster needs --live or --from';
  return {
    view: new Snapshot([], (kind) => (kind === Kinds.HostedCluster ? undefined : needsCluster)),
    broken: [],
  };
}

/** Against a cluster, as kubectl would. Otherwise the manifests are taken to belong together. */
function fillNamespaces(manifests: readonly Manifest[], flags: CheckFlags): void {
  const all = manifests
    .filter(({ kind }) => NAMESPACED.includes(kind))
    .map(({ object }) => object.metadata);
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
