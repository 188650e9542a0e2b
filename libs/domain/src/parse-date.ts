import { addDays } from "date-fns/addDays";
import { addMonths } from "date-fns/addMonths";
import { parseISO } from "date-fns/parseISO";
import { toUtc } from "./dates";
import { type Direction, type Reading, readPhrase } from "./date-phrases";
import { untilArrivesAt, WEEKDAYS, wholeDay, wholeDayOf } from "./due-dates";
import { TodoError } from "./errors";
import { quoted } from "./text";

const DIRECTIONS = { due: 1, until: 1, since: -1, before: -1 } satisfies Record<string, Direction>;

const NOT_A_DATE =
  "is not a date. Use YYYY-MM-DD, today, tomorrow 9am, a weekday such as fri, jan 15, or 6h, 3d, 2w or 1mo.";

const ISO_DAY = /^(\d{4})-(\d\d)-(\d\d)[tz]?$/;
const ISO_TIME = /^\d{4}-\d\d-\d\d[t ]\d\d[\d:.,]*(z|[+-]([01]\d|2[0-3])(:?\d\d)?)?$/;
const ONE_DIGIT_OFFSET = /(?<=:\d\d(?:\.\d+)?[+-])(?=\d(:\d\d)?$)/;
const SPAN = /^(in |\+)?(\d{1,4}) ?(d|days?|w|weeks?|mo|months?)( ago)?$/;

/** The day that a common word or span names. These, like ISO dates, are read without loading chrono-node. */
function commonDay(words: string, direction: Direction, now: Date): Date | undefined {
  const named = ["yesterday", "today", "tomorrow"].indexOf(words);
  if (named >= 0) return addDays(now, named - 1);

  const [, ahead, count, unit = "", ago] = SPAN.exec(words) ?? [];
  if (count && !(ahead && ago)) {
    const isPast = ago !== undefined || (direction < 0 && !ahead);
    const span = isPast ? -Number(count) : Number(count);
    if (unit.startsWith("m")) return addMonths(now, span);
    return addDays(now, unit.startsWith("w") ? span * 7 : span);
  }

  const weekday = WEEKDAYS.findIndex((name) => words.length >= 3 && name.toLowerCase().startsWith(words));
  if (weekday < 0) return undefined;
  const daysAway = (direction * (weekday - now.getDay()) + 7) % 7 || 7;
  return addDays(now, direction * daysAway);
}

function read(words: string, direction: Direction, now: Date): Reading {
  const [, year, month, day] = ISO_DAY.exec(words) ?? [];
  if (year) return { value: wholeDay(Number(year), Number(month), Number(day)) };

  // parseISO takes an offset that it cannot read for UTC, so it gets only those that it can.
  const padded = words.replace(ONE_DIGIT_OFFSET, "0");
  if (ISO_TIME.test(padded)) return { value: parseISO(padded.toUpperCase()).toJSON() };

  const common = commonDay(words, direction, now);
  return common ? { value: wholeDayOf(common) } : readPhrase(words, direction, now);
}

/**
 * What a person or model wrote for a date, in the stored form. `due` and `until` count forwards and may be a whole
 * day. `since` and `before` count backwards and are always an instant: for a day, its local start.
 */
export function parseDate(field: keyof typeof DIRECTIONS, text: string, now: Date): string {
  const direction = DIRECTIONS[field];
  const refusal = (reason: string) => new TodoError("INVALID", `${field}: ${quoted(text)} ${reason}`);
  const { value, problem } = read(text.trim().toLowerCase().replace(/\s+/g, " "), direction, now);
  if (!value) throw refusal(problem ?? NOT_A_DATE);
  const stored = toUtc(direction > 0 ? Date.parse(value) : untilArrivesAt(value));
  if (!stored) throw refusal("is outside the years 0000 to 9999 in UTC.");
  return stored;
}
