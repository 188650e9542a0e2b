export const LIMITS = { title: 120, label: 100, tags: 50, path: 300, evidence: 2000 } as const;

/* eslint-disable no-control-regex -- control characters are the subject here */
const ESCAPE_SEQUENCES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))/g;
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const LINE_BREAK = /\r\n|[\n-\r\x85\u2028\u2029]/g;
/* eslint-enable no-control-regex */

/** Several lines that cannot drive a terminal. */
export const printable = (text: string): string =>
  text.replace(ESCAPE_SEQUENCES, "").replace(LINE_BREAK, "\n").replace(CONTROLS, "");

/** Indented JSON, with escapes for the characters that JSON allows and a terminal would act on. */
export const printableJson = (value: unknown): string =>
  JSON.stringify(value, null, 2).replace(
    /[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** The trimmed lines of `text`, joined by spaces. */
export const joinLines = (text: string): string =>
  text
    .split(LINE_BREAK)
    .map((line) => line.trim())
    .filter(Boolean)
    .join(" ");

export const isLongerThan = (text: string, max: number): boolean =>
  text.length > max && (text.length > 2 * max || [...text].length > max);

const firstCharacters = (text: string, count: number) => [...text.slice(0, 2 * count)].slice(0, count).join("");

/** One printable line of at most `max` characters: the form in which any title, project or tag is shown. */
export function oneLine(text: string, max: number = LIMITS.title): string {
  const line = joinLines(printable(text)).replaceAll("\t", " ");
  return isLongerThan(line, max) ? `${firstCharacters(line, max - 1)}…` : line;
}

/** An id, project, tag or other short name, on one line. */
export const label = (text: string): string => oneLine(text, LIMITS.label);

/** A path or a branch, on one line. */
export const pathText = (path: string): string => oneLine(path, LIMITS.path);

/** A value as it is shown inside a message. */
export const quoted = (value: unknown): string =>
  typeof value === "string" ? `"${oneLine(value)}"` : oneLine(JSON.stringify(value) ?? String(value));

/** Free text as a title and notes. A first line that is too long is cut at a space and marked; the notes keep all of it. */
export function splitTitle(text: string, cutMark = ""): { title: string; notes: string } {
  const whole = text.trim();
  const [first = ""] = whole.split(LINE_BREAK, 1);
  const line = first.trim();
  if (!isLongerThan(line, LIMITS.title))
    return { title: line || "(untitled)", notes: whole.slice(first.length).trim() };
  const head = firstCharacters(line, LIMITS.title - cutMark.length);
  const space = head.lastIndexOf(" ");
  return { title: (space > 0 ? head.slice(0, space).trimEnd() : head) + cutMark, notes: whole };
}

const STROKED: Record<string, string> = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", ς: "σ" };

/** Text without case or accents, for comparing what people mean. */
export const fold = (text: string): string =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036føłđıßæœς]/g, (letter) => STROKED[letter] ?? "");

const encoder = new TextEncoder();
const scratch = new Uint8Array(1 << 14);

/** The size in UTF-8. Reuses one buffer where it can, because health measures every todo's notes. */
export const byteLength = (text: string): number =>
  text.length * 3 <= scratch.length ? encoder.encodeInto(text, scratch).written : encoder.encode(text).length;

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** The first `max` items, and how many more there are. */
export function listSome<T>(items: readonly T[], max: number, show: (item: T) => string = String): string {
  const shown = items
    .slice(0, max)
    .map((item) => show(item))
    .join(", ");
  return items.length > max ? `${shown} and ${items.length - max} more` : shown;
}

/** A line for each of the first `max` items, and one that says how many more there are. */
export function someLines<T>(items: readonly T[], max: number, show: (item: T) => string): string[] {
  const lines = items.slice(0, max).map((item) => show(item));
  return items.length > max ? [...lines, `and ${items.length - max} more`] : lines;
}

/** Text in which no URL has a password, nor a web URL a user name, which may be a token. */
export const withoutCredentials = (text: string): string =>
  text.replace(/(https?:\/\/)[^\s/]*@/gi, "$1").replace(/(:\/\/[^\s/:]*):[^\s/]*@/g, "$1@");
