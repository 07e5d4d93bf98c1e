import { chmodSync } from 'node:fs';
import { build } from 'esbuild';

const outfile = 'dist/poolguard.js';

await build({
  entryPoints: ['src/cli/main.ts'],
  outfile,
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20.19',
  // V8 keeps the source in memory. Names stay, so that a trace in the log can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  banner: {
    js: [
      '#!/usr/bin/env node',
      // The CommonJS dependencies require Node's own modules.
      "import { createRequire as __createRequire } from 'node:module';",
      'const require = __createRequire(import.meta.url);',
    ].join('\n'),
  },
  logLevel: 'warning',
});
chmodSync(outfile, 0o755);
