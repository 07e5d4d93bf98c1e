import { join } from 'node:path';
import { runManifests } from '../../src/cli/manifest-run.ts';
import { plan } from '../../src/commands/plan/plan.ts';
import { scratch } from './scratch.ts';

/** Plans in this process. `apply`, `base` and `cluster` are lists of objects, and the rest are flags. */
export async function planOf({ apply, base, cluster, ...flags }) {
  const lists = Object.entries({ apply, base, cluster }).filter(([, objects]) => objects);
  const folder = scratch(
    Object.fromEntries(
      lists.map(([name, items]) => [
        `${name}.json`,
        JSON.stringify({ apiVersion: 'v1', kind: 'List', items: items.flat() }),
      ]),
    ),
  );
  const path = (name) => [join(folder, `${name}.json`)];
  const run = await runManifests({
    filename: path('apply'),
    base: base && path('base'),
    from: cluster && path('cluster'),
    ...flags,
  });
  const result = await plan(run, flags);
  const outcomes = Object.fromEntries(result.pools.map(({ name, outcome }) => [name, outcome]));
  return { ...result, outcomes, report: run.report };
}
