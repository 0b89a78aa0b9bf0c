export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** How long after a write that may have landed its marker is looked for, before it is tried again. */
export const READ_LAG = 15 * SECOND;

/** A read that contradicts the ledger for longer than this is believed. */
export const LONGEST_LAG = 2 * MINUTE;

/** `15:42 UTC`, for text that readers in any zone will see. */
export function renderUtcTime(at: number): string {
  const pad = (value: number) => String(Math.floor(value)).padStart(2, "0");
  return `${pad((at % DAY) / HOUR)}:${pad((at % HOUR) / MINUTE)} UTC`;
}

/** 1 January 1970 was a Thursday. */
const WEEKDAYS = ["Thursday", "Friday", "Saturday", "Sunday", "Monday", "Tuesday", "Wednesday"];

/** `15:42 UTC` today, and `Monday 15:42 UTC` on a later day of the coming week. */
export function renderDeadline(at: number, now: number): string {
  const day = Math.floor(at / DAY);
  return day === Math.floor(now / DAY) ? renderUtcTime(at) : `${WEEKDAYS[day % 7]} ${renderUtcTime(at)}`;
}

/** `12 min`, `3.5 h`, `2.1 days` */
export function renderMinutes(minutes: number): string {
  if (minutes < 90) return `${Math.max(0, Math.round(minutes))} min`;
  return minutes < 48 * 60 ? `${(minutes / 60).toFixed(1)} h` : `${(minutes / (24 * 60)).toFixed(1)} days`;
}
