// Readers of one value each. A reader gives nothing for a value that it cannot understand.
import {
  asKeyword,
  exactTime,
  findWord,
  isBlank,
  isObject,
  joinLines,
  LIMITS,
  localTime,
  PRIORITIES,
  type Priority,
  toUtc,
  wholeDayOf,
} from "@pi-docket/domain";

export type Reader<Value> = (value: unknown) => Value | undefined;

export const text: Reader<string> = (value) =>
  typeof value === "string" || typeof value === "number" ? String(value).replaceAll("\r\n", "\n").trim() : undefined;

/** A bare number could be seconds or milliseconds, and a short run of digits a year or a century. */
export const time: Reader<string> = (value) =>
  typeof value === "string" && /^\s*\d{4}(-\d\d-\d\d|\d{4}(T|\s*$))/.test(value) ? toUtc(value) : undefined;

/** Trackers store a day as the midnight that starts it, and a todo is not late until that day is over. */
export const dueDate: Reader<string> = (value) => {
  const date = new Date(time(value) ?? NaN);
  const isMidnight = new Date(date).setHours(0, 0, 0, 0) === date.getTime();
  return isMidnight ? wholeDayOf(date) : exactTime(date);
};

export const flag: Reader<boolean> = (value) =>
  typeof value === "boolean" ? value : wordIn({ true: true, false: false, 1: true, 0: false })(value);

export const priority: Reader<Priority> = (value) => findWord(value, PRIORITIES);

export const label: Reader<string> = (value) => {
  const line = joinLines(text(value) ?? "");
  return line && line.length <= LIMITS.label ? line : undefined;
};

export const listOf =
  <Item>(read: Reader<Item>): Reader<Item[]> =>
  (value) => {
    const items = (typeof value === "string" ? value.split(",") : [value].flat()).filter((item) => !isBlank(item));
    const values = items.map(read);
    return values.includes(undefined) ? undefined : [...new Set(values as Item[])];
  };

export const tags: Reader<string[]> = (value) => {
  const words = listOf((tag) => label(isObject(tag) ? tag.name : tag))(value);
  return words && words.length <= LIMITS.tags ? words : undefined;
};

export const object: Reader<Record<string, unknown>> = (value) => (isObject(value) ? value : undefined);

export const objects = listOf(object);

export function wordIn<Value>(meanings: Record<string, Value>): Reader<Value> {
  return (value) => {
    const word = asKeyword(label(value) ?? "");
    return Object.hasOwn(meanings, word) ? meanings[word] : undefined;
  };
}

/** A comment, in the form of one of our dated notes. */
export function datedLine(at: unknown, author: unknown, comment: unknown): string {
  const when = time(at);
  const heading = [when && localTime(when), text(author)].filter(Boolean).join(" ");
  return `${heading && `[${heading}] `}${(text(comment) ?? "").replaceAll("\n", "\n  ")}`;
}
