import {
  flagParameter,
  label,
  optional,
  PERSON,
  printableJson,
  type Setting,
  settingText,
  textParameter,
} from "@pi-docket/domain";
import { checkupText, commandsLine, healthText, otherProjectsText } from "@pi-docket/prompt";
import * as Type from "@sinclair/typebox";
import { type Caller, defineAction } from "../action";
import { REPORT_REACH } from "./parameters";

const settingKeys = ({ backlog }: Caller) => backlog.settings().map(({ key }) => ({ value: key }));
const pairOf = ({ key, value }: Setting) => [label(key), settingText(value)] as const;

export const health = defineAction({
  name: "health",
  summary: "Report bloat and staleness, with what to do about each",
  input: Type.Object(REPORT_REACH),
  run: ({ backlog }, reach) => backlog.health(reach),
  text: (report, { host, format }) => healthText(report, host.program) + otherProjectsText(report, format.widen),
});

export const config = defineAction({
  name: "config",
  aliases: ["config show"],
  summary: "Show the settings",
  input: Type.Object({}),
  run: ({ backlog }) => ({ settings: backlog.settings(), config: backlog.config() }),
  text: ({ settings }, { format }) => format.pairs(settings.map(pairOf)),
  json: (result) => result.config,
});

export const getSetting = defineAction({
  name: "config get",
  summary: "Print one setting",
  operands: "<key>",
  input: Type.Object({ key: textParameter() }),
  run: ({ backlog }, { key }) => backlog.setting(key),
  text: ({ value }) => settingText(value),
  json: ({ value }) => value,
  suggest: (caller, operands) => (operands.length === 0 ? settingKeys(caller) : []),
});

export const setSetting = defineAction({
  name: "config set",
  summary: "Change one setting",
  operands: "<key> <value>",
  input: Type.Object({ key: textParameter(), value: textParameter() }),
  run: ({ backlog }, { key, value }) => backlog.configure(key, value),
  text: (setting) => pairOf(setting).join(" = "),
  json: ({ value }) => value,
  suggest(caller, [key]) {
    if (key === undefined) return settingKeys(caller);
    return (caller.backlog.setting(key).choices ?? []).map((value) => ({ value }));
  },
});

function isLiveAgent(backlog: Caller["backlog"]): boolean {
  const { presence, store, clock, actor } = backlog.context();
  return actor !== PERSON && presence(store, clock()).agent(actor) !== undefined;
}

export const context = defineAction({
  name: "context",
  summary: "Print the Open TODOs block, for another agent's start-up hook",
  input: Type.Object(
    optional({
      tools: flagParameter("The reader has the todo tool, and not only the command"),
      hook: flagParameter("Print the JSON that start-up hooks take"),
    }),
  ),
  run({ backlog, host }, { tools, hook }) {
    // pi's model has the tool, both in its shell and behind /todo.
    const hasTools = tools ?? (host.program.startsWith("/") || isLiveAgent(backlog));
    const { text } = backlog.block(undefined, hasTools ? "todo" : host.program);
    const block = text && !hasTools ? `${text}${commandsLine(host.program)}\n` : text;
    return hook
      ? { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: block.trimEnd() } }
      : { block };
  },
  text: (result) => result.block?.trimEnd() ?? printableJson(result),
});

export const doctor = defineAction({
  name: "doctor",
  summary: "Check the store, and find todos that went missing",
  input: Type.Object(optional({ repair: flagParameter("Bring back what was found") })),
  run: ({ backlog }, { repair }) => backlog.doctor({ repair }),
  text: (checkup, { host }) => checkupText(checkup, host.program),
  failed: ({ configError, lost, findings, repaired }) =>
    configError !== undefined || (lost.length + findings.length > 0 && !repaired),
});

export const path = defineAction({
  name: "path",
  summary: "Print the path of todo.json",
  input: Type.Object({}),
  run: ({ backlog }) => ({ path: backlog.path() }),
  text: (result) => result.path,
});
