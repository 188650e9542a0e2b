import { defineAction, type Format } from "@pi-docket/actions";
import { listParameter, optional } from "@pi-docket/domain";
import * as Type from "@sinclair/typebox";
import { flagsOf } from "./flags";
import { findVerb, type Verb, verbName, type VerbTable } from "./verb";

const summaries = (verbs: readonly Verb[], format: Format) =>
  format.pairs(verbs.map((verb) => [verbName(verb), verb.summary]));

function verbHelp(verb: Verb, { program, verbs }: VerbTable, format: Format): string {
  const usage = [program, verbName(verb), verb.operands, "[options]"].filter(Boolean).join(" ");
  const options = flagsOf(verb).map(({ name, short, valueName, help = "" }) => {
    const spelling = `${short ? `-${short}, ` : "    "}--${name}${valueName ? ` <${valueName}>` : ""}`;
    return [spelling, help] as const;
  });
  const related = verbs.filter((other) => verbName(other).startsWith(`${verbName(verb)} `));
  const parts = [`Usage: ${usage}`, `${verb.summary}.`, format.pairs(options)];
  return [...parts, ...(related.length > 0 ? ["See also:", summaries(related, format)] : [])].join("\n\n");
}

/** The table of `verbs` and their help. `tip` ends the overview. */
export function withHelp(program: string, verbs: readonly Verb[], tip = ""): VerbTable {
  const help = defineAction({
    name: "help",
    summary: "Show this, or one verb's options",
    operands: "[verb]...",
    input: Type.Object(optional({ verb: listParameter() })),
    run({ format }, { verb: words }): { help: string } {
      if (words) return { help: verbHelp(findVerb(words, table.verbs).verb, table, format) };
      const footer = `${tip}For options: ${program} help <verb>`;
      return { help: [`Usage: ${program} <verb> [options]`, summaries(table.verbs, format), footer].join("\n\n") };
    },
    text: (result) => result.help,
    suggest: (_, operands) => (operands.length > 0 ? [] : table.verbs.map((verb) => ({ value: verbName(verb) }))),
  });
  const table: VerbTable = { program, verbs: [...verbs, help] };
  return table;
}
