import { isObject, joinLines } from "@pi-docket/domain";
import { FAILSAFE_SCHEMA, load } from "js-yaml";

const OPENING = /^\s*---[ \t]*\n/;
const CLOSING = /\n(?:---|\.\.\.)[ \t]*(?=\n|$)/;
const KEY = /^[^\s:-][^:]*:/;

/** Front matter starts with a key, which tells it from a checklist between two rules. */
function startsWithKey(yaml: string): boolean {
  const lines = yaml.split("\n");
  const firstEntry = lines.find((line) => line && !line.startsWith("#"));
  return KEY.test(firstEntry ?? "");
}

function titleIn(yaml: string): string | undefined {
  try {
    const fields = load(yaml, { schema: FAILSAFE_SCHEMA });
    return (isObject(fields) && typeof fields.title === "string" && joinLines(fields.title)) || undefined;
  } catch {
    return undefined; // A template's placeholders are not YAML, and the steps do not depend on it.
  }
}

/** The text with its front matter blanked, so that lines keep their numbers, and the title declared there. */
export function splitFrontMatter(text: string): { body: string; yaml?: string; title?: string } {
  const start = OPENING.exec(text)?.[0].length;
  const closing = start && CLOSING.exec(text.slice(start));
  if (!start || !closing) return { body: text };
  const yaml = text.slice(start, start + closing.index);
  if (!startsWithKey(yaml)) return { body: text };
  const end = start + closing.index + closing[0].length;
  return { body: text.slice(0, end).replace(/[^\n]+/g, "") + text.slice(end), yaml, title: titleIn(yaml) };
}
