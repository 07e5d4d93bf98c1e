import { readFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
// The package's index would load every generated API class, at a cost of 50 MiB.
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import type { Cluster, Context, User } from '@kubernetes/client-node/dist/config_types.js';
import * as v from 'valibot';
import { messageOf } from '../../text/escape.ts';
import { list, read, section, text } from '../shape.ts';
import { parseDocument } from '../yaml.ts';
import { execConfig } from './exec-plugin.ts';

/** What kubectl reads in a kubeconfig and client-node does not. */
const extras = v.object({
  clusters: list(
    section({
      name: text,
      cluster: section({
        extensions: list(v.object({ name: text, extension: v.optional(v.unknown()) })),
      }),
    }),
  ),
  users: list(
    section({
      name: text,
      user: section({
        tokenFile: text,
        exec: v.nullish(execConfig),
        'as-uid': text,
        'as-groups': list(v.string()),
        'as-user-extra': v.nullish(v.record(v.string(), list(v.string())), {}),
      }),
    }),
  ),
});

type UserExtras = v.InferOutput<typeof extras>['users'][number]['user'];

export interface ClusterEntry extends Cluster {
  /** For a credential plugin that asks about the cluster. */
  readonly pluginConfig?: unknown;
}

export interface UserEntry extends User {
  readonly plugin?: UserExtras['exec'];
  /** The headers that go with `Impersonate-User`. */
  readonly impersonation?: Record<string, string[]>;
}

export interface KubeconfigFile {
  readonly clusters: readonly ClusterEntry[];
  readonly users: readonly UserEntry[];
  readonly contexts: readonly Context[];
  readonly currentContext: string | undefined;
}

/** Paths come out absolute. An unfinished entry is left out, so it matters only if it is chosen. */
export function readKubeconfigFile(file: string): KubeconfigFile {
  try {
    const content = parseDocument({ text: legacyHookDecode(readFileSync(file)), line: 1 }) ?? {};
    const { clusters, users } = read(extras, content, 'it');
    const folder = dirname(resolve(file));
    const config = new KubeConfig();
    config.loadFromString(JSON.stringify(content), { onInvalidEntry: 'filter' });
    config.makePathsAbsolute(folder);
    return {
      contexts: config.contexts,
      currentContext: config.currentContext,
      clusters: config.clusters.map((cluster) => {
        const extensions = findByName(clusters, cluster.name)?.cluster.extensions ?? [];
        const forPlugin = findByName(extensions, 'client.authentication.k8s.io/exec');
        return { ...cluster, pluginConfig: forPlugin?.extension };
      }),
      users: config.users.map((user) => {
        const entry = findByName(users, user.name);
        return entry ? withExtras(user, entry.user, folder) : user;
      }),
    };
  } catch (error) {
    throw new Error(`cannot read the kubeconfig ${file}: ${messageOf(error)}`, { cause: error });
  }
}

/** The first of a name wins, which is also kubectl's rule for merging files. */
export function findByName<T extends { name: string }>(
  all: readonly T[],
  name?: string,
): T | undefined {
  return all.find((entry) => entry.name === name);
}

function withExtras(user: User, extras: UserExtras, folder: string): UserEntry {
  const { tokenFile, exec } = extras;
  // A bare name is looked up in PATH.
  const locate = (command: string): string =>
    basename(command) === command ? command : resolve(folder, command);
  const hasCredential = user.token || tokenFile || user.certData || user.certFile;
  return {
    ...user,
    exec: undefined,
    plugin: exec && !hasCredential ? { ...exec, command: locate(exec.command) } : undefined,
    impersonation: impersonationHeaders(extras),
    // This provider re-reads a token as it rotates.
    ...(tokenFile && {
      authProvider: { name: 'tokenFile', config: { tokenFile: resolve(folder, tokenFile) } },
    }),
  };
}

function impersonationHeaders(user: UserExtras): Record<string, string[]> {
  const extra = Object.entries(user['as-user-extra']).map(
    ([key, values]) => [`Impersonate-Extra-${encodeURIComponent(key)}`, values] as const,
  );
  return {
    'Impersonate-Uid': [user['as-uid']].filter(Boolean),
    'Impersonate-Group': user['as-groups'],
    ...Object.fromEntries(extra),
  };
}
