import { Command, Option } from 'commander';
import { refs, type ConfigUsage } from '../commands/refs.ts';
import { MCO_GROUP } from '../mco/names.ts';
import { printable, shellQuote } from '../text/escape.ts';
import { readReferences } from '../view/referrers.ts';
import { CONSISTENT, type View } from '../view/view.ts';
import { openView, type ViewFlags } from './connect.ts';
import { clusterOptions, examples, fromOption, outputOption, withOptions } from './options.ts';
import { aligned, colour, errorLine, printJson } from './terminal.ts';

interface RefsFlags extends ViewFlags {
  readonly unused?: true;
  readonly output: 'text' | 'json' | 'name';
}

export function refsCommand(): Command {
  const unused = new Option('--unused', 'only those that are safe to delete; needs a live cluster');
  return withOptions(
    new Command('refs'),
    fromOption(),
    unused,
    outputOption('json', 'name'),
    ...clusterOptions(),
  )
    .description('Show each rendered config and what holds it, or that it is safe to delete')
    .argument('[name]', 'one config, with every one of its holders')
    .addHelpText(
      'after',
      examples(
        'poolguard refs',
        'poolguard refs rendered-worker-4577d3da --from must-gather/',
        'poolguard refs --unused -o name | xargs -r oc delete',
      ),
    )
    .action(run);
}

async function run(wanted: string | undefined, flags: RefsFlags): Promise<void> {
  if (flags.unused && flags.from !== undefined) {
    throw new Error('--unused needs a live cluster: a dump cannot show what is held now');
  }
  // Bare names are for piping into a delete.
  if (flags.output === 'name' && !flags.unused) throw new Error('-o name needs --unused');
  const { view, broken } = await openView(flags);
  for (const file of broken) process.stderr.write(errorLine(`cannot read ${file}`));
  if (flags.unused) await requireAllReferrers(view);

  const name = wanted?.replace(/^[\w.]+\//, '');
  const known = (await refs(view, new Date())).filter(
    (row) => name === undefined || row.name === name,
  );
  if (known.length === 0 && (name !== undefined || !flags.unused)) {
    throw new Error(
      name === undefined
        ? 'there are no rendered configs'
        : `there is no rendered config ${shellQuote(name)}`,
    );
  }
  const rows = known.filter(({ status }) => !flags.unused || status === 'safe');

  if (flags.output === 'json') printJson({ configs: rows });
  else if (flags.output === 'text') {
    console.log(name !== undefined && rows[0]?.holders[0] ? referrersOf(rows[0]) : table(rows));
  } else for (const row of rows) console.log(`machineconfig.${MCO_GROUP}/${row.name}`);
}

async function requireAllReferrers(view: View): Promise<void> {
  const [unread] = (await readReferences(view, CONSISTENT)).cannotTell;
  if (unread) throw new Error(`cannot tell what is unused: ${unread.message}`);
}

function table(rows: readonly ConfigUsage[]): string {
  const paints = { safe: colour.green, missing: colour.red, 'in use': String } as Partial<
    Record<ConfigUsage['status'], (text: string) => string>
  >;
  const lines = rows.flatMap(({ pool, name, status, details: [first = '', ...more] }) => [
    [printable(pool), printable(name), (paints[status] ?? colour.yellow)(status), printable(first)],
    ...more.map((detail) => ['', '', '', printable(detail)]),
  ]);
  return aligned([['POOL', 'CONFIG', 'STATUS', 'HELD BY'].map(colour.bold), ...lines]);
}

function referrersOf({ name, status, holders }: ConfigUsage): string {
  const lines = holders.map((each) => [each.kind, printable(each.name), each.field]);
  return `${shellQuote(name)}: ${status}\n\n${aligned([['KIND', 'NAME', 'FIELD'].map(colour.bold), ...lines])}`;
}
