import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import {
  callerAt,
  complete,
  runCommand,
  splitLine,
  taskVerbs,
  type Terminal,
  todoVerbs,
  type VerbTable,
} from "@pi-docket/commands";
import { commandLine } from "@pi-docket/domain";
import type { PlanSession } from "@pi-docket/sessions";
import type { Extension } from "./extension";

/** The columns that pi's notices keep for themselves. */
const MARGIN = 4;

const terminalOf = (ctx: ExtensionContext, program: string): Terminal => ({
  program,
  cwd: ctx.cwd,
  source: "slash",
  columns: ctx.mode === "tui" ? process.stdout.columns - MARGIN : undefined,
  colors: ctx.mode === "tui",
  asksUnprompted: true,
  ...(ctx.hasUI && {
    confirm: (title, body) => ctx.ui.confirm(title, body),
    progress: (text) => ctx.ui.notify(text, "info"),
    edit: (title, text) => ctx.ui.editor(title, text),
  }),
});

/** pi replaces the whole argument text with the chosen value. */
function completions(line: string, terminal: Terminal, table: VerbTable) {
  const words = splitLine(line);
  const partial = /\s$/.test(line) ? undefined : words.pop();
  const head = line.slice(0, line.length - (partial?.typed.length ?? 0));
  const before = words.map(({ value }) => value);
  const found = complete(callerAt(terminal), table, before, partial?.value ?? "");
  // With nothing left to complete, Enter must submit the line.
  if (found.length === 0 || found.some(({ value }) => value.toLowerCase() === partial?.value.toLowerCase()))
    return null;
  return found.map(({ value, description }) => ({
    value: head + commandLine("", [value]).trimStart(),
    label: value,
    description,
  }));
}

async function run(extension: Extension, ctx: ExtensionContext, line: string, table: VerbTable): Promise<void> {
  const { code, output, messages } = await runCommand(splitLine(line), terminalOf(ctx, extension.program), table);
  const text = [output, ...messages].filter(Boolean).join("\n");
  if (!text) return;
  if (code !== 0 && !output) extension.say(ctx, text, "error");
  else extension.say(ctx, text, messages.length > 0 ? "warning" : "info");
}

export function registerTodoCommand(extension: Extension, { cwd }: ExtensionContext): void {
  extension.names.registerCommand("/todo", (program) => ({
    description: "The backlog that every session shares",
    getArgumentCompletions: (line) => completions(line, { program, cwd }, todoVerbs(program)),
    async handler(line, ctx) {
      if (ctx.mode !== "tui" || line.trim()) return run(extension, ctx, line, todoVerbs(program));
      const { openPanel } = await import("./panel");
      return openPanel(extension.modules, ctx, terminalOf(ctx, program));
    },
  }));
}

export function registerTasksCommands(
  extension: Extension,
  { cwd, hasUI }: ExtensionContext,
  session: PlanSession,
): void {
  for (const byStatus of [false, true]) {
    extension.names.registerCommand(byStatus ? "/todos" : "/tasks", (program) => {
      const table = () => taskVerbs(session, { program, byStatus, hasWidget: hasUI });
      return {
        description: `The plan for the job in hand${byStatus ? ", by status" : ""}`,
        getArgumentCompletions: (line) => completions(line, { program, cwd }, table()),
        handler: (line, ctx) => run(extension, ctx, line, table()),
      };
    });
  }
}
