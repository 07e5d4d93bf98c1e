import { setTimeout as sleep } from 'node:timers/promises';

/** Sleeps, and wakes early and quietly when stopped. */
export async function pause(ms: number, stop: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal: stop }).catch(() => undefined);
}

/** Between half and all of `ms`, so that replicas and informers do not move in step. */
export function jitter(ms: number): number {
  return (ms * (1 + Math.random())) / 2;
}

/**
 * Runs `work` with a signal that fires after `ms`, or when `stop` does. AbortSignal.any would
 * leave a little memory on a long-lived `stop` with every call.
 */
export async function withDeadline<T>(
  ms: number,
  stop: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  stop.throwIfAborted();
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, ms);
  stop.addEventListener('abort', abort);
  try {
    return await work(controller.signal);
  } catch (error) {
    // A response that is cut short reports a reset, which would hide the cause.
    throw controller.signal.aborted ? timedOut() : error;
  } finally {
    clearTimeout(timer);
    stop.removeEventListener('abort', abort);
  }
}

export function timedOut(): Error {
  return Object.assign(new Error('timed out'), { code: 'ABORT_ERR' });
}
