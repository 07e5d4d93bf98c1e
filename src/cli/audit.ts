import { Command } from 'commander';
import { audit, isAuditable } from '../commands/audit.ts';
import { openView, type ViewFlags } from './connect.ts';
import {
  clusterOptions,
  examples,
  fromOption,
  outputOption,
  policyFrom,
  ruleOption,
  withOptions,
  type RuleFlags,
} from './options.ts';
import { printReport, type Format } from './print-report.ts';

export function auditCommand(): Command {
  return withOptions(
    new Command('audit'),
    fromOption(),
    outputOption('json'),
    ruleOption(),
    ...clusterOptions(),
  )
    .description('Find the damage that a cluster or a dump already has; changes nothing')
    .addHelpText(
      'after',
      examples(
        'poolguard audit',
        'poolguard audit --from must-gather.tar.gz',
        'oc get nodes,mcp,mc -o yaml | poolguard audit --from - -o json',
      ),
    )
    .action(run);
}

async function run(flags: ViewFlags & RuleFlags & { output: Format }): Promise<void> {
  const { view, broken } = await openView(flags);
  const report = await audit(view, policyFrom(flags), {
    now: new Date(),
    source: flags.from === undefined ? 'cluster' : 'dump',
  });
  if (!(await isAuditable(view))) {
    const cause = broken[0] ?? (flags.from === undefined ? report.notChecked[0] : undefined);
    throw new Error(
      `nothing to audit in ${flags.from?.join(', ') ?? 'this cluster'}: ${cause ?? 'it holds no Nodes, pools, MachineConfigs or NodePools'}`,
    );
  }
  for (const file of broken) report.addNotChecked(file);
  printReport(report, flags.output);
}
