// A stored `due` or `until` is an instant or a whole day. Only this file knows how the two are told apart.
import { localDay, localTime } from "./dates";

/** The time of day that marks a whole day. Near noon, a program that takes it for an instant mostly shows the same day. */
const WHOLE_DAY = "T12:00:00.001Z";

export const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

const isWholeDay = (value: string): boolean => value.endsWith(WHOLE_DAY);

/** The stored form of a day that is the same in every time zone, or nothing if there is no such day. January is 1. */
export function wholeDay(year: number, month: number, day: number): string | undefined {
  const digits = (number: number, width: number) => String(number).padStart(width, "0");
  const value = `${digits(year, 4)}-${digits(month, 2)}-${digits(day, 2)}${WHOLE_DAY}`;
  return new Date(value).toJSON() === value ? value : undefined;
}

/** The whole day on which an instant falls here. */
export const wholeDayOf = (date: Date): string | undefined =>
  wholeDay(date.getFullYear(), date.getMonth() + 1, date.getDate());

/** The stored form of an instant, if it is valid. One that would read as a whole day moves by a millisecond. */
export function exactTime(date: Date): string | undefined {
  const value: string | null = date.toJSON();
  if (!value) return undefined;
  return isWholeDay(value) ? new Date(date.getTime() - 1).toISOString() : value;
}

/** The day of a `due` or `until`, as YYYY-MM-DD. */
export const dayOf = (value: string): string => (isWholeDay(value) ? value.slice(0, 10) : localDay(value));

const instantOf = (value: string, localClock: string) =>
  Date.parse(isWholeDay(value) ? `${dayOf(value)}T${localClock}` : value);

/** The last millisecond at which a todo with this `due` is on time. */
export const dueEndsAt = (due: string): number => instantOf(due, "23:59:59.999");

/** The millisecond from which a todo parked with this `until` is open. */
export const untilArrivesAt = (until: string): number => instantOf(until, "00:00");

export const hasArrived = (until: string, now: Date): boolean => untilArrivesAt(until) <= now.getTime();

/** True all day, also after a due time has passed. */
export const isDueToday = (due: string, now: Date): boolean => dayOf(due) === localDay(now.getTime());

/** A number that sorts the soonest due date first, and none last. */
export const dueOrder = (due: string | undefined): number =>
  due === undefined ? Number.MAX_SAFE_INTEGER : dueEndsAt(due);

/** "2027-01-08" or "2027-01-05 09:00". The last millisecond of a local day, which 0.1 stored for a due day, is that day. */
export function shortDateText(value: string): string {
  const day = dayOf(value);
  return dueEndsAt(value) === dueEndsAt(day + WHOLE_DAY) ? day : localTime(value);
}

/** "Fri 2027-01-08" or "Tue 2027-01-05 09:00". */
export function dateText(value: string): string {
  const weekday = WEEKDAYS[new Date(dayOf(value)).getUTCDay()];
  return weekday ? `${weekday.slice(0, 3)} ${shortDateText(value)}` : "unknown";
}
