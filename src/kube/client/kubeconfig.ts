import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
// The package's index would load every generated API class, at a cost of 50 MiB.
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import * as v from 'valibot';
import { list, read, section, text } from '../shape.ts';
import { parseDocument } from '../yaml.ts';
import { decodeText } from '../../text/decode.ts';
import { messageOf, quote } from '../../text/escape.ts';
import { proxyFor } from './proxy.ts';

export interface ClusterChoice {
  readonly kubeconfig?: string | undefined;
  readonly context?: string | undefined;
}

/** Finds the cluster as kubectl does, except that it never guesses at localhost:8080. */
export function loadKubeConfig(choice: ClusterChoice, env = process.env): KubeConfig {
  const candidates = env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  if (candidates.length === 0) candidates.push(join(homedir(), '.kube', 'config'));
  const files = choice.kubeconfig ? [choice.kubeconfig] : candidates.filter(existsSync);

  const config = new KubeConfig();
  if (files.length > 0) {
    // Lookups take the first entry of a name, which is also kubectl's rule for merging.
    const parts = files.map(loadFile);
    config.loadFromOptions({
      clusters: parts.flatMap((part) => part.clusters),
      users: parts.flatMap((part) => part.users),
      contexts: parts.flatMap((part) => part.contexts),
      currentContext: parts.find((part) => part.currentContext)?.currentContext,
    });
  } else if (env.KUBERNETES_SERVICE_HOST) {
    config.loadFromCluster();
  } else {
    throw new Error(
      `no cluster to talk to: ${candidates.join(', ')} does not exist; log in, or pass --kubeconfig`,
    );
  }

  if (choice.context) config.setCurrentContext(choice.context);
  if (!config.currentContext) {
    throw new Error('the kubeconfig has no current context; pass --context');
  }
  const cluster = config.getCurrentCluster();
  if (!cluster) {
    throw new Error(`the kubeconfig has no cluster for context ${quote(config.currentContext)}`);
  }
  // Not in a pod: proxy settings that are injected there must not divert the webhook's reads.
  if (files.length > 0 && !cluster.proxyUrl) {
    config.clusters = [{ ...cluster, proxyUrl: proxyFor(cluster.server, env) }];
  }
  return config;
}

const tokenFiles = v.object({
  users: list(v.object({ name: text, user: section({ tokenFile: text }) })),
});

function loadFile(file: string): KubeConfig {
  const config = new KubeConfig();
  try {
    const content = parseDocument({ text: decodeText(readFileSync(file)), line: 1 }) ?? {};
    const { users } = read(tokenFiles, content, 'it');
    config.loadFromString(JSON.stringify(content));
    config.makePathsAbsolute(dirname(resolve(file)));
    // The library skips `tokenFile`, but has a provider that re-reads a token as it rotates.
    config.users = config.users.map((user) => {
      const path = users.find(({ name }) => name === user.name)?.user.tokenFile;
      if (!path) return user;
      const tokenFile = resolve(dirname(file), path);
      return { ...user, authProvider: { name: 'tokenFile', config: { tokenFile } } };
    });
  } catch (error) {
    throw new Error(`cannot read the kubeconfig ${file}: ${messageOf(error)}`, { cause: error });
  }
  return config;
}
