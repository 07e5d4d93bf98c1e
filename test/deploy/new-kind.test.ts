import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { findProgram } from '../../sandbox/binaries.ts';
import { run } from '../../sandbox/processes.ts';
import { expectOk } from '../support/cluster.ts';
import { ofKind } from '../support/install.ts';
import { scratch } from '../support/scratch.ts';
import { parseAll } from '../support/upstream.ts';

const KIND = `import { defineKind, specChanges } from './kind.ts';
export const widgets = defineKind({
  group: 'example.com',
  kind: 'Widget',
  webhook: { matchConditions: { 'size-changes': specChanges('size') } },
  transform: ({ metadata: { name } }) => ({ name }),
});`;
const RULE = `import { widgets } from '../kinds/widgets.ts';
import { error } from './finding.ts';
export const widgetTooLarge = {
  id: 'widget-too-large',
  action: 'deny',
  docs: { summary: 'A large Widget', prevents: 'Harm.', example: 'size: 11', wayOut: 'Shrink it.' },
  on: [{ kind: widgets, operations: ['CREATE', 'UPDATE'] }],
  reads: [widgets],
  review: ({ change }) => (change.object.spec.size > 10 ? [error('It is too large.', 'Shrink it.')] : []),
};`;

test.skipIf(!findProgram('helm'))(
  'a new kind and its rule need a line in two lists, and no more',
  async () => {
    const copy = scratch({
      'src/kinds/widgets.ts': KIND,
      'src/rules/widget-too-large.ts': RULE,
      'widget.yaml': {
        apiVersion: 'example.com/v1',
        kind: 'Widget',
        metadata: { name: 'a' },
        spec: { size: 11 },
      },
    });
    for (const path of ['src', 'scripts', 'sandbox', 'deploy', 'docs', 'package.json']) {
      cpSync(path, join(copy, path), { recursive: true });
    }
    symlinkSync(resolve('node_modules'), join(copy, 'node_modules'));
    for (const [list, name, file] of [
      ['src/kinds/index.ts', 'widgets', 'widgets'],
      ['src/rules/index.ts', 'widgetTooLarge', 'widget-too-large'],
    ]) {
      const text = readFileSync(list, 'utf8').replace('\n];', `\n  ${name},\n];`);
      writeFileSync(join(copy, list), `import { ${name} } from './${file}.ts';\n${text}`);
    }
    const tsx = (...args) => run(process.execPath, ['--import', 'tsx', ...args], { cwd: copy });
    expectOk(await tsx('scripts/generate.ts'));

    const objects = parseAll(readFileSync(join(copy, 'deploy/install.yaml'), 'utf8'));
    const widgets = { apiGroups: ['example.com'], resources: ['widgets'] };
    expect(ofKind(objects, 'ClusterRole').rules).toContainEqual({
      ...widgets,
      verbs: ['list', 'watch'],
    });
    const entry = ofKind(objects, 'ValidatingWebhookConfiguration').webhooks.find(
      ({ name }) => name === 'configs.poolguard.dev',
    );
    expect(entry.rules).toContainEqual({
      ...widgets,
      apiVersions: ['v1'],
      operations: ['CREATE', 'UPDATE'],
    });
    expect(entry.matchConditions.map(({ name }) => name)).toContain('widget-size-changes');
    expect(ofKind(objects, 'Deployment').spec.template.spec.containers[0].args).toContainEqual(
      expect.stringMatching(/^--watch=.*,widgets$/),
    );
    expect(await tsx('src/cli/main.ts', 'check', '-f', 'widget.yaml')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('[widget-too-large] Widget a'),
    });

    // A rule that throws is a bug, and a bug is exit status 2.
    writeFileSync(
      join(copy, 'src/rules/widget-too-large.ts'),
      RULE.replace('review:', 'audit: () => JSON.parse("{"),\nreview:').replace(
        '.spec.',
        '.absent.',
      ),
    );
    for (const command of [
      ['check', '-f', 'widget.yaml'],
      ['audit', '--from', resolve('examples/cluster.yaml')],
    ]) {
      expect(await tsx('src/cli/main.ts', ...command)).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(/^poolguard: the rule widget-too-large failed.*\n$/),
      });
    }
  },
);
