import { TodoError } from "./errors";
import { listSome, oneLine, quoted } from "./text";

const ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";
const PREFIX = "td-";
const MIN_PREFIX = 4;

/** The id for a whole number, of which the low 40 bits count. */
export function idFromNumber(number: number): string {
  const digits = (number % 2 ** 40).toString(32).padStart(8, "0");
  return PREFIX + digits.replace(/./g, (digit) => ALPHABET.charAt(parseInt(digit, 32)));
}

/** A 53-bit hash: the same on every machine, and not for secrets. */
export function hashText(text: string): number {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x85ebca6b);
    high = Math.imul(high ^ text.charCodeAt(index) ^ (low >>> 13), 0xc2b2ae35);
    low ^= high >>> 15;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** The hash in letters and digits, such as for a file's name. */
export const shortHash = (text: string): string => hashText(text).toString(36);

/** The id that the same origin always gets, so that bringing something in twice adds it once. */
export const idFromOrigin = (origin: string): string => idFromNumber(hashText(origin));

const stemOf = (prefix: string) => prefix.toLowerCase().replace(/^td-/, "");

/** How the ids start that a typed prefix stands for. */
export const idStarts = (prefix: string): string[] => [...new Set([PREFIX + stemOf(prefix), prefix])];

/** The one todo whose id starts with `prefix`, with or without `td-`. Refuses an ambiguous prefix, and lists the todos as `shown` gives them. */
export function matchPrefix<Item extends { id: string; title: string }>(
  prefix: string,
  todos: readonly Item[],
  shown = (todo: Item) => todo,
): Item | undefined {
  if (stemOf(prefix).length < MIN_PREFIX) {
    throw new TodoError(
      "NOT_FOUND",
      `No todo has the id ${quoted(prefix)}. A prefix needs ${MIN_PREFIX} characters or more.`,
    );
  }
  const starts = idStarts(prefix);
  const matches = todos.filter(({ id }) => starts.some((start) => id.startsWith(start)));
  if (matches.length <= 1) return matches[0];
  const candidates = listSome(matches.map(shown), 10, ({ id, title }) => `${oneLine(id)} ${quoted(title)}`);
  throw new TodoError("AMBIGUOUS", `${quoted(prefix)} matches several todos: ${candidates}.`);
}
