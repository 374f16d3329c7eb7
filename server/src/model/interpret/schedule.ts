import { Cron } from 'croner';

const UNIT_SECONDS: Record<string, number | undefined> = { second: 1, min: 60, minute: 60, hour: 3600 };
const DAY = 86_400;
// Any fixed Monday will do; a result must not depend on when it is asked for.
const START = new Date(Date.UTC(2024, 0, 1));

/** The shortest gap between runs of a Unix cron or App Engine schedule; undefined if it cannot be read. */
export function secondsBetweenRuns(schedule: string): number | undefined {
  const text = schedule.trim().toLowerCase();
  const [, count = '1', unit] = /^every\s+(?:(\d+)\s+)?(second|min|minute|hour)s?\b/.exec(text) ?? [];
  if (unit) return Number(count) * UNIT_SECONDS[unit]! || undefined;
  if (/^every\s+(day|\w+,\w+)/.test(text)) return DAY;
  if (/^every\s+(mon|tue|wed|thu|fri|sat|sun)|\sof\s/.test(text)) return 7 * DAY;
  try {
    const times = new Cron(text, { utcOffset: 0 }).nextRuns(8, START).map(Number);
    return times.length > 1 ? Math.min(...times.slice(1).map((time, index) => time - times[index]!)) / 1000 : undefined;
  } catch {
    return undefined;
  }
}
