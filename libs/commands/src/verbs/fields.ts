import { asWords, explain, TodoError, type UpdateInput } from "@pi-docket/domain";
import { decodeText } from "@pi-docket/storage";
import type { Flags } from "../flags";
import { type Call, usageError } from "../verb";

const wordsOf = (field: string, values?: string[]) => values?.flatMap((value) => asWords(field, value));

export const tagsOf = ({ tag, tags }: Flags): string[] | undefined =>
  (tag ?? tags) && [...(tag ?? []), ...(wordsOf("tags", tags) ?? [])];

export async function readText({ terminal }: Call): Promise<string> {
  if (!terminal.readInput) throw usageError(`${terminal.program} has no standard input.`);
  return decodeText(await terminal.readInput(), "Standard input").replaceAll("\r\n", "\n");
}

/** The fields that the flags set, and no others. */
export async function fieldsOf(call: Call): Promise<UpdateInput> {
  const { flags } = call;
  const { title, project, priority, status, source, due, until, evidence } = flags;
  const fields = {
    ...{ title, project, priority, status, source, due, until, evidence },
    notes: flags.notes === "-" ? await readText(call) : flags.notes,
    tags: tagsOf(flags),
    blockedBy: wordsOf("blocked-by", flags["blocked-by"]),
    addBlockedBy: wordsOf("add-blocked-by", flags["add-blocked-by"]),
    removeBlockedBy: wordsOf("remove-blocked-by", flags["remove-blocked-by"]),
  };
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return { ...(flags.unset && { unset: wordsOf("unset", flags.unset) }), ...Object.fromEntries(given) };
}

/** Lets the person write in an editor, and saves the result. If saving fails, the error gives the text back. */
export async function withEditor<Result>(
  { terminal }: Call,
  title: string,
  initial: string,
  save: (text: string) => Result,
): Promise<Result> {
  if (!terminal.edit) throw usageError("There is no terminal to open an editor in.");
  const text = await terminal.edit(title, initial);
  if (text === undefined) throw new TodoError("INVALID", "The edit was abandoned, and nothing was changed.");
  try {
    return save(text);
  } catch (error) {
    if (!text.trim()) throw error;
    throw new TodoError(
      error instanceof TodoError ? error.code : "IO",
      `${explain(error, terminal.program)}\nYour text was not saved:\n${text}`,
    );
  }
}
