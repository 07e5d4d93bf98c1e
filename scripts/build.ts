import { chmodSync } from 'node:fs';
import { build, type Plugin } from 'esbuild';

const outfile = 'dist/poolguard.cjs';

/**
 * KubeConfig imports the generated API clients and node-fetch for methods that poolguard never
 * calls. They would be a third of the bundle, so here those methods throw.
 */
const withoutApiClients: Plugin = {
  name: 'without-api-clients',
  setup(bundler) {
    bundler.onResolve({ filter: /^(\.\/gen\/index\.js|node-fetch)$/ }, ({ path, importer }) =>
      /client-node.dist.config\.js$/.test(importer) ? { path, namespace: 'left-out' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'left-out' }, () => ({
      contents: `function leftOut() { throw new Error('left out of the bundle'); }
        export { leftOut as createConfiguration, leftOut as ServerConfiguration, leftOut as Headers };`,
    }));
  },
};

await build({
  entryPoints: ['src/cli/main.ts'],
  outfile,
  bundle: true,
  platform: 'node',
  // Importing one of Node's modules as ESM loads all of its lazy parts, such as a second HTTP client.
  format: 'cjs',
  target: 'node20.19',
  // V8 keeps the source in memory. Names stay, so that a trace in the log can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  banner: { js: '#!/usr/bin/env node' },
  plugins: [withoutApiClients],
  logLevel: 'warning',
});
chmodSync(outfile, 0o755);
