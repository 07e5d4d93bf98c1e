export const DAY_MS = 24 * 60 * 60_000;

const RFC_3339 = /^(\d{4}-\d\d-\d\d)T([01]\d|2[0-3]):\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

/** Reads RFC 3339 and nothing else, where Date would also take "May 5" and February 30. */
export function parseTime(text: string): Date | undefined {
  const day = RFC_3339.exec(text)?.[1];
  const time = new Date(text);
  if (!day || Number.isNaN(time.getTime())) return undefined;
  return new Date(day).toISOString().startsWith(day) ? time : undefined;
}

/** The milliseconds since a time that is written in an object, if it has one. */
export function ageOf(text: string, now: Date): number | undefined {
  const time = parseTime(text);
  return time && now.getTime() - time.getTime();
}
