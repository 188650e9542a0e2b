import { isValid } from "date-fns/isValid";
import { lightFormat } from "date-fns/lightFormat";
import { parseISO } from "date-fns/parseISO";

const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A stored or imported time in UTC, or nothing if it is not ISO 8601. */
export function toUtc(value: unknown): string | undefined {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  const date = typeof value === "string" ? parseISO(value.trim()) : new Date(value);
  return isValid(date) && /^\d{4}-/.test(date.toISOString()) ? date.toISOString() : undefined;
}

type Time = string | number;
const local = (pattern: string) => (time: Time) => (isValid(new Date(time)) ? lightFormat(time, pattern) : "unknown");

export const localMonth = local("yyyy-MM");
export const localDay = local("yyyy-MM-dd");
export const localTime = local("yyyy-MM-dd HH:mm");

/** The instant `days` before `now`, in the stored form, which sorts as text. */
export const daysAgo = (days: number, now: Date): string =>
  new Date(Math.max(0, now.getTime() - days * DAY)).toISOString();

export const ageInDays = (time: string, now: Date): number => Math.floor((now.getTime() - Date.parse(time)) / DAY);

const AGE_UNITS = [
  { name: "y", length: 365 * DAY },
  { name: "mo", length: 30 * DAY },
  { name: "d", length: DAY },
  { name: "h", length: HOUR },
  { name: "m", length: MINUTE },
];

/** An age that fits a column: `now`, `5m`, `3h`, `12d`, `4mo`, `2y`. */
export function shortAge(time: string, now: Date): string {
  const elapsed = now.getTime() - Date.parse(time);
  const unit = AGE_UNITS.find(({ length }) => elapsed >= length);
  return unit ? `${Math.floor(elapsed / unit.length)}${unit.name}` : "now";
}
