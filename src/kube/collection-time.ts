import { isRecord } from './shape.ts';
import { parseTime } from './time.ts';

/** How Go prints a time: `2021-08-03 12:11:56.91501602 +0200 CEST m=+1.65`. */
const GO_TIME = /^(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)(?:\.\d+)? ([+-]\d\d)(\d\d)/gm;

/** A time that lies this far beyond our own clock comes from a clock that is wrong. */
const IMPLAUSIBLE_MS = 365 * 24 * 3600 * 1000;

/**
 * When a dump was taken: what its collector wrote down, or else its newest heartbeat or condition.
 * No other date counts, since certificates put some ten years ahead.
 */
export class CollectionTime {
  readonly #latestPlausible = Date.now() + IMPLAUSIBLE_MS;
  #recorded: Date | undefined;
  #observed: Date | undefined;

  get value(): Date | undefined {
    return this.#recorded ?? this.#observed;
  }

  /** must-gather and `oc adm inspect` write their start and end to a file named `timestamp`. */
  noteTimestampFile(text: string): void {
    for (const [, day, time, hours, minutes] of text.matchAll(GO_TIME)) {
      this.#recorded = this.#later(this.#recorded, `${day}T${time}${hours}:${minutes}`);
    }
  }

  noteObject(object: unknown): void {
    const conditions = isRecord(object) && isRecord(object.status) && object.status.conditions;
    if (!Array.isArray(conditions)) return;
    for (const { lastHeartbeatTime, lastTransitionTime } of conditions.filter(isRecord)) {
      this.#observed = this.#later(this.#observed, lastHeartbeatTime);
      this.#observed = this.#later(this.#observed, lastTransitionTime);
    }
  }

  #later(known: Date | undefined, written: unknown): Date | undefined {
    const time = typeof written === 'string' ? parseTime(written) : undefined;
    if (!time || time.getTime() > this.#latestPlausible) return known;
    return known && known > time ? known : time;
  }
}
