// eslint-disable-next-line no-restricted-imports -- the only way to load a module late and still answer synchronously
import { createRequire } from "node:module";
import type { ParsedResult } from "chrono-node";
import { addDays } from "date-fns/addDays";
import { addMonths } from "date-fns/addMonths";
import { dueEndsAt, exactTime, hasArrived, isDueToday, WEEKDAYS, wholeDay } from "./due-dates";

export type Direction = 1 | -1;

/** A date in the stored form, or why there is none. With neither, the text is no date at all. */
export interface Reading {
  value?: string;
  problem?: string;
}

const LONGEST_PHRASE = 100;
/** The longest wait for a February 29. */
const MOST_REPEATS = 8;
const MINUTES_A_DAY = 24 * 60;
const DAY_AND_MONTH_IN_DIGITS = /(?<![\d/.-])\d\d?(\/\d|[.-]\d\d?[.-]\d)/;

/** chrono-node's reading of the whole text as one date. `#chrono` is its English part: see `imports` in package.json. */
function parseWhole(words: string, reference: Date): ParsedResult | undefined {
  const chrono: typeof import("chrono-node/en") = createRequire(import.meta.url)("#chrono");
  const [result] = chrono.parse(words, reference);
  if (result?.text !== words || result.end) return undefined;
  return Math.abs(result.start.get("timezoneOffset") ?? 0) < MINUTES_A_DAY ? result : undefined;
}

const writtenDay = ({ start }: ParsedResult) =>
  wholeDay(Number(start.get("year")), Number(start.get("month")), Number(start.get("day")));

function valueOf(result: ParsedResult): string | undefined {
  const hasTime = result.start.isCertain("hour") || /morning|afternoon|evening|night/.test(result.text);
  return hasTime ? exactTime(result.date()) : writtenDay(result);
}

const isWeekdayOnly = ({ start }: ParsedResult) => start.isCertain("weekday") && !start.isCertain("month");

/** How a phrase comes round again: "jan 15" each year, "fri 9am" each week, "9am" each day, "last friday" never. */
function repeatOf(result: ParsedResult): ((date: Date, times: number) => Date) | undefined {
  if (result.start.isCertain("year") || /\b(next|last|past|week)\b/.test(result.text)) return undefined;
  if (result.start.isCertain("month")) return (date, times) => addMonths(date, 12 * times);
  if (isWeekdayOnly(result)) return (date, times) => addDays(date, 7 * times);
  return result.text.startsWith("this ") ? undefined : addDays;
}

function liesInDirection(result: ParsedResult, direction: Direction, now: Date): boolean {
  const value = valueOf(result);
  if (!value) return false;
  if (isWeekdayOnly(result) && !result.text.startsWith("this ") && isDueToday(value, now)) return false;
  return direction > 0 ? dueEndsAt(value) >= now.getTime() : hasArrived(value, now);
}

/**
 * The nearest date in the direction that fits the phrase. chrono-node's own `forwardDate` has no backward twin, and
 * moves "last friday" into the future.
 */
function nearestDate(words: string, direction: Direction, now: Date): ParsedResult | undefined {
  const leapDay = new Date(2028, 1, 29);
  const sample = parseWhole(words, now) ?? parseWhole(words, leapDay);
  if (!sample) return parseWhole(direction > 0 ? `in ${words}` : `${words} ago`, now);
  const repeat = repeatOf(sample);
  if (!repeat) return sample;
  for (let times = -1; times <= MOST_REPEATS; times++) {
    const result = parseWhole(words, repeat(now, times * direction));
    if (result && liesInDirection(result, direction, now)) return result;
  }
  return undefined;
}

function ambiguityOf(result: ParsedResult, direction: Direction, now: Date): string | undefined {
  const { start, text } = result;
  const day = Number(start.get("day"));
  if (DAY_AND_MONTH_IN_DIGITS.test(text) && day <= 12 && day !== start.get("month")) {
    return "is ambiguous: either number could be the month. Use YYYY-MM-DD, or the month's name.";
  }
  if (/\d ?m\b/.test(text)) return "is ambiguous. Use min for minutes or mo for months.";

  const weekday = new Date(writtenDay(result) ?? NaN).getUTCDay();
  const namesWeekday = /\b(sun|mon(?!th)|tue|wed|thu|fri|sat)/.test(text) && !result.tags().has("result/relativeDate");
  if (namesWeekday && start.isCertain("weekday") && start.get("weekday") !== weekday) {
    return `is ambiguous: that date is a ${WEEKDAYS[weekday]}.`;
  }

  const isBareMonth = start.isCertain("month") && !start.isCertain("day") && !start.isCertain("year");
  const hasBegun = isBareMonth ? start.get("month") === now.getMonth() + 1 : /^this (week|month|year)$/.test(text);
  return direction > 0 && hasBegun ? "has already begun. Name a day, or use end of month." : undefined;
}

/** Reads an English phrase in lower case, such as "next friday", "jan 15" or "tomorrow 9am". */
export function readPhrase(words: string, direction: Direction, now: Date): Reading {
  const result = words.length <= LONGEST_PHRASE ? nearestDate(words, direction, now) : undefined;
  if (!result) return {};
  const problem = ambiguityOf(result, direction, now);
  return problem ? { problem } : { value: valueOf(result) };
}
