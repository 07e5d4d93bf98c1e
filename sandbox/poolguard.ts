import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Daemon, LOOPBACK } from './processes.ts';

export const BUNDLE = fileURLToPath(new URL('../dist/poolguard.cjs', import.meta.url));

// The server runs with the image's settings, so that what is measured is what is shipped.
const containerfile = readFileSync(new URL('../Containerfile', import.meta.url), 'utf8');
const NODE_FLAGS = /^ENTRYPOINT .*/m.exec(containerfile)?.[0].match(/--[^"]+/g) ?? [];
const IMAGE_ENV = Object.fromEntries(
  new URLSearchParams(/^ENV (.*)/m.exec(containerfile)?.[1]?.replaceAll(' ', '&')),
);

export interface LogEntry {
  readonly msg: string;
  readonly [field: string]: unknown;
}

/** The built `poolguard serve`, on loopback. It picks free ports unless the flags name some. */
export class Poolguard extends Daemon {
  port = 0;
  metricsPort = 0;

  static async start(flags: readonly string[], env: NodeJS.ProcessEnv = {}): Promise<Poolguard> {
    const ports = ['--port', '--metrics-port'].filter((flag) => !flags.includes(flag));
    const local = ['--host', LOOPBACK, ...ports.flatMap((flag) => [flag, '0'])];
    const server = new Poolguard(
      process.execPath,
      [...NODE_FLAGS, BUNDLE, 'serve', ...flags, ...local],
      { ...IMAGE_ENV, ...env },
    );
    const listening = await server.until('poolguard listens', () => server.logged('listening')[0]);
    server.port = Number(listening.port);
    server.metricsPort = Number(listening.metricsPort);
    await server.until('poolguard is ready', async () => (await server.get('/readyz')).ok);
    return server;
  }

  logged(message: string): LogEntry[] {
    return this.output
      .split('\n')
      .slice(0, -1)
      .filter((line) => line.includes(`"msg":${JSON.stringify(message)}`))
      .map((line) => JSON.parse(line) as LogEntry);
  }

  get(path: string): Promise<Response> {
    return fetch(`http://${LOOPBACK}:${this.metricsPort}${path}`);
  }

  /** The sum of the series whose name and labels hold all of `parts`. */
  async metric(...parts: string[]): Promise<number> {
    const lines = (await (await this.get('/metrics')).text()).split('\n');
    return lines
      .filter((line) => !line.startsWith('#') && parts.every((part) => line.includes(part)))
      .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
  }
}
