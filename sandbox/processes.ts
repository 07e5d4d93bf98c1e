import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

export const LOOPBACK = '127.0.0.1';
const MAX_KEPT_OUTPUT = 32 * 1024 * 1024;

const running = new Set<ChildProcess>();
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')));

/** A server that ends when this process does. */
export class Daemon {
  readonly child: ChildProcess;
  readonly exited: Promise<number | null>;
  /** Both streams; the oldest half is dropped when it grows large. */
  output = '';

  constructor(command: string, args: readonly string[], env?: NodeJS.ProcessEnv) {
    this.child = spawn(command, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
    running.add(this.child);
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => {
        this.output += text;
        if (this.output.length > MAX_KEPT_OUTPUT) {
          this.output = this.output.slice(MAX_KEPT_OUTPUT / 2);
        }
      });
    }
    this.child.on('error', (error) => (this.output += error.message));
    this.exited = new Promise((resolve) => this.child.on('close', resolve));
    void this.exited.then(() => running.delete(this.child));
  }

  get alive(): boolean {
    return running.has(this.child);
  }

  stop(signal: NodeJS.Signals = 'SIGKILL'): Promise<number | null> {
    this.child.kill(signal);
    return this.exited;
  }

  /** Like `waitFor`, but it gives up at once, with the output, if the process has ended. */
  async until<T>(what: string, probe: () => T | Promise<T>): Promise<NonNullable<T>> {
    const result = await waitFor(what, async () => (this.alive ? probe() : true));
    if (this.alive) return result as NonNullable<T>;
    throw new Error(`it exited before ${what}:\n${this.output.slice(-2000)}`);
  }
}

export interface Ran {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export interface RunOptions {
  readonly input?: string | Uint8Array | undefined;
  readonly env?: NodeJS.ProcessEnv;
  readonly cwd?: string;
}

export async function run(
  command: string,
  args: readonly string[],
  options: RunOptions = {},
): Promise<Ran> {
  const child = spawn(command, args, options);
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
  // A command may exit without reading its input.
  child.stdin.on('error', () => undefined).end(options.input);
  const [status] = (await once(child, 'close')) as [number | null];
  return { status, ...output };
}

/** Polls until the probe gives something truthy. A probe that throws has not succeeded yet. */
export async function waitFor<T>(
  what: string,
  probe: () => T | Promise<T>,
  timeoutMs = 90_000,
): Promise<NonNullable<T>> {
  let cause: unknown;
  for (const end = Date.now() + timeoutMs; Date.now() < end;) {
    try {
      const result = await probe();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
    await sleep(10);
  }
  throw new Error(`gave up waiting until ${what}`, { cause });
}
