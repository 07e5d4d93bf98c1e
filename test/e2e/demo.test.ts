import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { requireProgram } from '../../sandbox/binaries.ts';
import { Daemon, run } from '../../sandbox/processes.ts';
import { describeLive, expectOk } from '../support/cluster.ts';
import { scratch } from '../support/scratch.ts';

const DEMO = ['--import', 'tsx', 'sandbox/demo.ts'];
const VERDICTS =
  /\[rendered-config-in-use\][^]*\[immutable-mirror\][^]*\[machineconfig-read-only-path\]/;

describeLive('the demo', () => {
  test("plays, stays up with --keep, leaves the user's kubeconfig alone, and cleans up on Ctrl-C", async () => {
    const home = scratch();
    const demo = new Daemon(process.execPath, [...DEMO, '--keep'], {
      ...process.env,
      KUBECONFIG: `${home}/config`,
    });
    const [, kubeconfig] = await demo.until('it waits', () =>
      /export KUBECONFIG=(.*)\n/.exec(demo.output),
    );
    expect(demo.output).toMatch(VERDICTS);
    expect(demo.output).toMatch(
      /"rendered-worker-09c2e1b8" deleted[^]*allowed by poolguard.dev\/allow[^]*would be denied/,
    );

    const played = await run(requireProgram('kubectl'), [
      '--kubeconfig',
      kubeconfig,
      '--cache-dir',
      scratch(),
      'delete',
      'mc',
      '--all',
    ]);
    expect(played.stderr).toContain('Forbidden');
    await demo.stop('SIGINT');
    expect(existsSync(kubeconfig)).toBe(false);
    expect(readdirSync(home)).toEqual([]);
  });
});

test('with no control plane to be had, the demo says so and shows the verdicts with check', async () => {
  const empty = scratch();
  const { stdout } = expectOk(
    await run(process.execPath, DEMO, { env: { PATH: empty, XDG_CACHE_HOME: empty } }),
  );
  expect(stdout).toMatch(/^No API server can be started/);
  expect(stdout).toMatch(VERDICTS);
});
