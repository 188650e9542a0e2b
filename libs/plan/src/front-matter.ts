import { isObject, joinLines } from "@pi-docket/domain";
import { FAILSAFE_SCHEMA, load } from "js-yaml";

/** Its first entry is a key, which tells it from a checklist between two rules. */
const FRONT_MATTER = /^\s*---[ \t]*\n((?:#.*\n|\n)*[^\s:-][^\n:]*:[^]*?\n)(?:---|\.\.\.)[ \t]*(?=\n|$)/;

function titleIn(yaml: string): string | undefined {
  try {
    const fields = load(yaml, { schema: FAILSAFE_SCHEMA });
    return (isObject(fields) && typeof fields.title === "string" && joinLines(fields.title)) || undefined;
  } catch {
    return undefined; // A template's placeholders are not YAML, and the steps do not depend on it.
  }
}

/** The text with its front matter blanked, so that lines keep their numbers, and the title declared there. */
export function splitFrontMatter(text: string): { body: string; title?: string } {
  const [whole, yaml] = FRONT_MATTER.exec(text) ?? [];
  if (!whole || !yaml) return { body: text };
  return { body: whole.replace(/[^\n]/g, "") + text.slice(whole.length), title: titleIn(yaml) };
}
