import { TodoError } from "./errors";
import { isLongerThan, quoted } from "./text";

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const isSpace = (value: unknown) => typeof value === "string" && value.trim() === "";

/** Whether two values would be stored alike. */
export const isSame = (a: unknown, b: unknown): boolean => a === b || JSON.stringify(a) === JSON.stringify(b);

/** What models put in a field that they do not mean to use. */
export const isBlank = (value: unknown): boolean =>
  value === undefined ||
  value === null ||
  value === 0 ||
  isSpace(value) ||
  (Array.isArray(value) && value.every((item) => isSpace(item) || item === null)) ||
  (isObject(value) && Object.keys(value).length === 0);

/** The array or object inside a JSON string; any other value as it is. */
export function unwrapJson(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

const wrongShape = (field: string, shape: string, value: unknown) =>
  new TodoError("INVALID", `${field} must be ${shape}, not ${quoted(value)}.`);

/** Text, from a string or a number. */
export function asText(field: string, value: unknown): string {
  if (typeof value === "string" || typeof value === "number") return String(value);
  throw wrongShape(field, "text", value);
}

export function assertLength(field: string, text: string, max: number, hint = ""): string {
  if (!isLongerThan(text, max)) return text;
  throw new TodoError("LIMIT", `The ${field} is longer than the limit of ${max} characters.${hint && ` ${hint}`}`);
}

/** Distinct trimmed words, from an array, its JSON, or comma-separated text. */
export function asWords(field: string, value: unknown): string[] {
  const list = unwrapJson(value);
  const items: unknown[] = Array.isArray(list) ? list : asText(field, list).split(",");
  return [...new Set(items.map((item) => asText(field, item ?? "").trim()).filter(Boolean))];
}

/** Objects, from an array, a single object, or the JSON of either. `example` shows the shape in the refusal. */
export function asObjects(field: string, value: unknown, example: string): Record<string, unknown>[] {
  const list = unwrapJson(value);
  const items = (Array.isArray(list) ? list : [list]).map(unwrapJson);
  if (items.every(isObject)) return items;
  throw wrongShape(field, `an array like ${example}`, value);
}

export function asBoolean(field: string, value: unknown): boolean {
  const word = String(value).trim().toLowerCase();
  if (["true", "yes", "on"].includes(word)) return true;
  if (["false", "no", "off"].includes(word)) return false;
  throw wrongShape(field, "true or false", value);
}

/** A whole number of at least `minimum`, from a number or its digits. */
export function asCount(field: string, value: unknown, minimum = 0): number {
  const count = typeof value === "string" && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
  if (typeof count === "number" && Number.isSafeInteger(count) && count >= minimum) return count;
  throw wrongShape(field, `a whole number of at least ${minimum}`, value);
}

/** A number of days, written as `180` or `180d`. */
export function asDays(field: string, value: unknown): number {
  const written = typeof value === "string" || typeof value === "number" ? String(value) : "";
  const days = /^\s*(\d+(?:\.\d+)?)\s*(?:d|days?)?\s*$/i.exec(written)?.[1];
  if (days) return Number(days);
  throw wrongShape(field, "a number of days, such as 30 or 30d", value);
}
