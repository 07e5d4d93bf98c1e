import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { dump } from 'js-yaml';
import { onTestFinished } from 'vitest';

/** A folder for one test. Each file is text, bytes, an object, or a list of objects. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'poolguard-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(
      join(folder, name),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : toYaml(content),
    );
  }
  return folder;
}

export function toYaml(objects) {
  return [objects]
    .flat()
    .map((object) => dump(object, { noRefs: true }))
    .join('---\n');
}
