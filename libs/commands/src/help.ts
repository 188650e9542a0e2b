import { type Flag, FLAGS } from "./flags";
import { flagsOf } from "./grammar";
import { fieldTable } from "./table";
import type { Terminal, Verb } from "./verb";

export const overviewHelp = (verbs: readonly Verb[], terminal: Terminal): string =>
  [
    `Usage: ${terminal.program} <verb> [options]`,
    "",
    fieldTable(
      verbs.map(({ name, summary }) => [name, summary]),
      terminal,
      "bold",
    ),
    "",
    `An id can be cut to its first 4 characters. For options: ${terminal.program} help <verb>`,
  ].join("\n");

export function verbHelp(verb: Verb, terminal: Terminal): string {
  const options = flagsOf(verb).map((name) => {
    const { short, value, help }: Flag = FLAGS[name];
    return [`${short ? `-${short}, ` : "    "}--${name}${value ? ` <${value}>` : ""}`, help] as const;
  });
  const usage = [terminal.program, verb.name, verb.operands, "[options]"].filter(Boolean).join(" ");
  return [`Usage: ${usage}`, "", `${verb.summary}.`, "", fieldTable(options, terminal, "bold")].join("\n");
}
