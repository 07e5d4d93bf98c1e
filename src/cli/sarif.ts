import { isAbsolute, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import manifest from '../../package.json' with { type: 'json' };
import { RULES } from '../rules/index.ts';
import type { FindingJson } from './print-report.ts';

export function toSarif(
  findings: readonly FindingJson[],
  notChecked: readonly string[],
  failures: readonly string[],
): object {
  const rules = RULES.map(({ id, docs }) => ({
    id,
    shortDescription: { text: docs.summary },
    fullDescription: { text: docs.prevents },
    help: { text: docs.wayOut },
  }));
  const results = findings.map(({ rule, severity, message, remedy, file = '', line = 1 }) => ({
    ruleId: rule,
    level: severity,
    message: { text: `${message}\n${remedy}` },
    locations: [
      { physicalLocation: { artifactLocation: { uri: toUri(file) }, region: { startLine: line } } },
    ],
  }));
  const toolExecutionNotifications = notChecked.map((text) => ({
    level: failures.includes(text) ? 'error' : 'note',
    message: { text },
  }));
  return {
    version: '2.1.0',
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    runs: [
      {
        tool: { driver: { name: manifest.name, version: manifest.version, rules } },
        invocations: [{ executionSuccessful: failures.length === 0, toolExecutionNotifications }],
        results,
      },
    ],
  };
}

function toUri(file: string): string {
  return isAbsolute(file)
    ? pathToFileURL(file).href
    : file.split(sep).map(encodeURIComponent).join('/');
}
