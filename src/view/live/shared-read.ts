import { timedOut } from '../../kube/client/timing.ts';

const MAX_REST_MS = 250;

interface Waiter<T> {
  resolve(value: T): void;
  reject(error: unknown): void;
}

interface Flight<T> {
  readonly began: number;
  readonly waiters: Set<Waiter<T>>;
  readonly controller: AbortController;
}

/**
 * Runs one read at a time for any number of callers. A read that began before a caller arrived
 * could miss a write that the caller must see, so that caller waits for the next one.
 */
export class SharedRead<T> {
  #flight: Flight<T> | undefined;
  #queued = new Set<Waiter<T>>();
  #resting = false;

  constructor(
    private readonly read: (signal: AbortSignal) => Promise<T>,
    private readonly onIdle?: () => void,
  ) {}

  /** @param arrived A `performance.now()` time. */
  since(arrived: number, giveUp: AbortSignal): Promise<T> {
    if (giveUp.aborted) {
      this.#startNext();
      return Promise.reject(timedOut());
    }
    let leave = (): void => undefined;
    return new Promise<T>((resolve, reject) => {
      const waiter = { resolve, reject };
      const flight = this.#flight;
      (flight && flight.began > arrived ? flight.waiters : this.#queued).add(waiter);
      leave = () => this.#leave(waiter);
      giveUp.addEventListener('abort', leave);
      this.#startNext();
      // Left in place, the listener would keep the result alive until the deadline.
    }).finally(() => giveUp.removeEventListener('abort', leave));
  }

  #leave(waiter: Waiter<T>): void {
    waiter.reject(timedOut());
    this.#queued.delete(waiter);
    const flight = this.#flight;
    // A read that hangs must not hold up the queue once nobody wants it.
    if (flight?.waiters.delete(waiter) && flight.waiters.size === 0) flight.controller.abort();
  }

  /** In a burst, a rest as long as the read gathers more callers and spares the API server. */
  #rest(readMs: number): void {
    this.#resting = true;
    const wake = (): void => {
      this.#resting = false;
      this.#startNext();
    };
    setTimeout(wake, Math.min(readMs, MAX_REST_MS));
  }

  #startNext(): void {
    if (this.#flight || this.#resting) return;
    if (this.#queued.size === 0) {
      this.onIdle?.();
      return;
    }
    const waiters = this.#queued;
    const controller = new AbortController();
    this.#queued = new Set();
    const began = performance.now();
    this.#flight = { began, waiters, controller };
    const land = (settle: (waiter: Waiter<T>) => void): void => {
      this.#flight = undefined;
      waiters.forEach(settle);
      if (this.#queued.size > 0) this.#rest(performance.now() - began);
      else this.onIdle?.();
    };
    this.read(controller.signal).then(
      (value) => land((waiter) => waiter.resolve(value)),
      (error: unknown) => land((waiter) => waiter.reject(error)),
    );
  }
}
