import { addDays } from "date-fns/addDays";
import { addMonths } from "date-fns/addMonths";
import { differenceInCalendarDays } from "date-fns/differenceInCalendarDays";
import { endOfDay } from "date-fns/endOfDay";
import { isValid } from "date-fns/isValid";
import { lightFormat } from "date-fns/lightFormat";
import { parseISO } from "date-fns/parseISO";
import { startOfDay } from "date-fns/startOfDay";
import { TodoError } from "./errors";
import { quoted } from "./text";

const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Which way `3d` and a weekday point in each field, and which end of a local day it means. */
const FIELDS = {
  due: { direction: 1, edge: endOfDay },
  until: { direction: 1, edge: startOfDay },
  since: { direction: -1, edge: startOfDay },
  before: { direction: -1, edge: startOfDay },
};

const WEEKDAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];

function daysFromToday(word: string, direction: number, now: Date): number | undefined {
  const named = ["yesterday", "today", "tomorrow"].indexOf(word);
  if (named >= 0) return named - 1;
  const [, ahead, count, unit = "", ago] =
    /^(in |\+)?(\d{1,4}) ?(d|days?|w|weeks?|mo|months?)( ago)?$/.exec(word) ?? [];
  if (count && !(ahead && ago)) {
    const span = (ago ? -1 : ahead ? 1 : direction) * Number(count);
    if (unit.startsWith("m")) return differenceInCalendarDays(addMonths(now, span), now);
    return unit.startsWith("w") ? span * 7 : span;
  }
  const weekday = WEEKDAYS.findIndex((name) => word.length >= 3 && name.startsWith(word));
  if (weekday >= 0) return direction * ((direction * (weekday - now.getDay()) + 7) % 7 || 7);
  return undefined;
}

/** What a person or model wrote for a date, as a UTC time. A weekday is never today. */
export function parseDate(field: keyof typeof FIELDS, text: string, now: Date): string {
  const { direction, edge } = FIELDS[field];
  const written = text.trim();
  const offset = daysFromToday(written.toLowerCase().replace(/\s+/g, " "), direction, now);
  const date = offset === undefined ? parseISO(written.toUpperCase()) : addDays(now, offset);
  if (!isValid(date) || (offset === undefined && !/^\d{4}-\d\d-\d\d/.test(written))) {
    throw new TodoError(
      "INVALID",
      `${field}: ${quoted(text)} is not a date. Use YYYY-MM-DD, today, tomorrow, a weekday such as fri, or 3d, 2w or 1mo.`,
    );
  }
  return (offset === undefined && /[T ]\d/i.test(written) ? date : edge(date)).toISOString();
}

/** A stored or imported time in UTC, or nothing if it is not ISO 8601. */
export function toUtc(value: unknown): string | undefined {
  const date =
    typeof value === "string" ? parseISO(value.trim()) : typeof value === "number" ? new Date(value) : undefined;
  return date && isValid(date) && /^\d{4}-/.test(date.toISOString()) ? date.toISOString() : undefined;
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
  ["y", 365 * DAY],
  ["mo", 30 * DAY],
  ["d", DAY],
  ["h", HOUR],
  ["m", MINUTE],
] as const;

/** An age that fits a column: `now`, `5m`, `3h`, `12d`, `4mo`, `2y`. */
export function shortAge(time: string, now: Date): string {
  const elapsed = now.getTime() - Date.parse(time);
  const unit = AGE_UNITS.find(([, length]) => elapsed >= length);
  return unit ? `${Math.floor(elapsed / unit[1])}${unit[0]}` : "now";
}
