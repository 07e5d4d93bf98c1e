import { chmodSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { findProgram } from '../../sandbox/binaries.ts';
import { BUNDLE } from '../../sandbox/poolguard.ts';
import { run } from '../../sandbox/processes.ts';
import { expectOk } from '../support/cluster.ts';
import { scratch } from '../support/scratch.ts';

const page = readFileSync('docs/review.md', 'utf8');
const recipe = /## On a pull request\n.*?```sh\n(.*?)```/s.exec(page)?.[1];

test.skipIf(!findProgram('kubectl')).each([
  ['a good change', '/etc/other.conf', 0, 'reboot'],
  ['a bad one', '/usr/bin/other', 1, 'blocked'],
])('the pull-request recipe posts the plan of %s', async (_what, path, status, outcome) => {
  const folder = scratch({
    'bin/poolguard': `#!/bin/sh\nexec '${process.execPath}' '${BUNDLE}' "$@"\n`,
    'bin/gh':
      '#!/bin/sh\n[ "$1 $2 $3 $4" = "pr comment 7 --body-file" ] && cp "$5" "$HOME/comment"\n',
  });
  for (const name of ['poolguard', 'gh']) chmodSync(join(folder, 'bin', name), 0o700);
  const cwd = join(folder, 'checkout');
  const PATH = [join(folder, 'bin'), dirname(findProgram('kubectl')), process.env.PATH].join(':');
  const env = { PATH, HOME: folder, TMPDIR: folder, BASE: 'HEAD^', PR: '7' };
  const sh = (script) => run('sh', ['-c', script], { cwd, env });
  const commit = 'git add . && git -c user.name=a -c user.email=a@example.com commit -qm a';

  cpSync('test/fixtures/repository', cwd, { recursive: true });
  expectOk(await sh(`git init -q && ${commit}`));
  const config = join(cwd, 'base/machineconfig.yaml');
  writeFileSync(config, readFileSync(config, 'utf8').replace('/etc/base.conf', path));
  expectOk(await sh(commit));

  const ran = await sh(recipe);
  expect(ran.status, ran.stderr).toBe(status);
  expect(ran.stdout).toContain('Checked 1 object in 1 file');
  expect(readFileSync(join(folder, 'comment'), 'utf8')).toMatch(new RegExp(`worker.*${outcome}`));
});
