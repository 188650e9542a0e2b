// Text that a person gives by an editor or on standard input.
import { explain, TodoError } from "@pi-docket/domain";
import { decodeText } from "@pi-docket/storage";
import { type Terminal, usageError } from "./verb";

export async function readText(terminal: Terminal): Promise<string> {
  if (!terminal.readInput) throw usageError(`${terminal.program} has no standard input.`);
  return decodeText(await terminal.readInput(), "Standard input").replaceAll("\r\n", "\n");
}

/** Lets the person write in an editor, and saves the result. If saving fails, the error gives the text back. */
export async function withEditor<Result>(
  terminal: Terminal,
  title: string,
  initial: string,
  save: (text: string) => Promise<Result>,
): Promise<Result> {
  if (!terminal.edit) throw usageError("There is no terminal to open an editor in.");
  const text = await terminal.edit(title, initial);
  if (text === undefined) throw new TodoError("INVALID", "The edit was abandoned, and nothing was changed.");
  try {
    return await save(text);
  } catch (error) {
    if (!text.trim()) throw error;
    throw new TodoError(
      error instanceof TodoError ? error.code : "IO",
      `${explain(error, terminal.program)}\nYour text was not saved:\n${text}`,
    );
  }
}
