import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once, type EventEmitter } from 'node:events';
import { createServer } from 'node:net';
import { LOOPBACK } from './processes.ts';

// Below the ports that the kernel hands out unasked: from 32768 on Linux, and 49152 on macOS.
const [LOWEST, HIGHEST] = [20_000, 30_000];

/**
 * A TCP port that stays this process's own while nothing listens on it, as when a server starts
 * or restarts. The UDP port of the same number is the lock, which ends with the process.
 */
export async function reservePort(port = randomInt(LOWEST, HIGHEST)): Promise<number> {
  const lock = createSocket('udp4').unref();
  if (await listens(lock.bind(port, LOOPBACK))) {
    const probe = createServer().listen(port, LOOPBACK);
    if (await listens(probe)) {
      await once(probe.close(), 'close');
      return port;
    }
  }
  lock.close();
  return reservePort(port + 1);
}

async function listens(socket: EventEmitter): Promise<boolean> {
  try {
    await once(socket, 'listening');
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return false;
    throw error;
  }
}
