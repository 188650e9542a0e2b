import { defineAction } from "@pi-docket/actions";
import { callerAt, complete, type Terminal, type VerbTable } from "@pi-docket/commands";
import { textParameter, TodoError } from "@pi-docket/domain";
import * as Type from "@sinclair/typebox";

/** Each script passes the words so far to `docket --complete`, and gets lines of value, tab, description. */
const SCRIPTS = new Map([
  [
    "bash",
    `_docket() {
  local value
  COMPREPLY=()
  while IFS=$'\\t' read -r value _; do COMPREPLY+=("$(printf %q "$value")"); done < <(docket --complete "\${COMP_WORDS[@]:1:COMP_CWORD}")
}
complete -o default -F _docket docket`,
  ],
  [
    "zsh",
    `_docket() {
  local line
  local -a found
  docket --complete "\${(@)words[2,CURRENT]}" | while IFS= read -r line; do found+=("\${\${line//:/\\\\:}/$'\\t'/:}"); done
  if (( $#found )); then _describe docket found -U; else _files; fi
}
compdef _docket docket`,
  ],
  [
    "fish",
    `complete -c docket -n '__fish_seen_subcommand_from import export' -F
complete -c docket -f -a '(docket --complete (commandline -opc)[2..] "$(commandline -ct)")'`,
  ],
]);

export const completionVerb = defineAction({
  name: "completion",
  summary: "Print a completion script for bash, zsh or fish",
  operands: "<shell>",
  input: Type.Object({ shell: textParameter({ suggestions: [...SCRIPTS.keys()] }) }),
  run(_, { shell }) {
    const script = SCRIPTS.get(shell);
    if (!script) throw new TodoError("USAGE", "The shell must be bash, zsh or fish.");
    return { script };
  },
  text: ({ script }) => script,
});

/** The last of `words` is the one being typed. */
export const completionsFor = (words: string[], terminal: Terminal, table: VerbTable): string =>
  complete(callerAt(terminal), table, words.slice(0, -1), words.at(-1) ?? "")
    .map(({ value, description }) => (description ? `${value}\t${description}` : value))
    .join("\n");
