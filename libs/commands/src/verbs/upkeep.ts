import type { Checkup } from "@pi-docket/backlog";
import { adviceLine, asCount, plural, quoted, type Setting, settingText } from "@pi-docket/domain";
import { healthText, idAndTitle, label, projectsText, renamedText, todoLines } from "@pi-docket/prompt";
import { fieldTable } from "../table";
import { type Call, type Output, usageError, type Verb } from "../verb";

function projects({ backlog, operands, flags }: Call): Output {
  const [action, name = flags["old-name"], value = flags["new-name"]] = operands;
  if (action === undefined) {
    const overview = backlog.projects();
    return { text: projectsText(overview, Infinity), json: overview };
  }
  if (action !== "rename" && action !== "cap")
    throw usageError(`projects can rename or cap, not ${quoted(action)}.`, "projects");
  if (name === undefined || value === undefined) {
    throw usageError(
      action === "cap"
        ? "projects cap needs a project, and a number or none."
        : "projects rename needs the old name and the new one.",
      "projects",
    );
  }
  if (action === "rename") {
    const renamed = backlog.renameProject(name, value);
    return { text: renamedText(renamed), json: renamed };
  }
  const project = backlog.setProjectCap(
    name,
    ["none", "clear", "off", "null"].includes(value) ? null : asCount("The cap", value),
  );
  return {
    text: `${label(project.name)}: ${project.maxOpen === null ? "no cap" : `at most ${project.maxOpen} open`}.`,
    json: project,
  };
}

function config({ backlog, operands, terminal }: Call): Output {
  const action = ["show", "get", "set"].find((word) => word === operands[0]);
  const [key, value, extra] = operands.slice(action ? 1 : 0);
  const isComplete =
    action === "set" ? value !== undefined : action === "get" ? key !== undefined && value === undefined : true;
  if (!isComplete || extra !== undefined)
    throw usageError("Use config get <key>, or config set <key> <value>.", "config");
  const pair = (setting: Setting) => [label(setting.key), settingText(setting.value)] as const;
  if (key === undefined) return { text: fieldTable(backlog.settings().map(pair), terminal), json: backlog.config() };
  const setting = value === undefined ? backlog.setting(key) : backlog.configure(key, value);
  return { text: value === undefined ? settingText(setting.value) : pair(setting).join(" = "), json: setting.value };
}

function checkupText({ live, archived, lost, findings, repaired, configError }: Checkup, program: string): string {
  const files = new Map(lost.map(({ todo, file }) => [todo, file]));
  const found = repaired
    ? `Brought back ${plural(lost.length, "todo")}:`
    : adviceLine(
        { text: `${plural(lost.length, "todo")} can be brought back.`, command: ["doctor", "--repair"] },
        program,
      );
  return [
    `${plural(live, "live todo")} and ${archived} archived.`,
    ...(lost.length
      ? [found, ...todoLines([...files.keys()], (todo) => `${idAndTitle(todo)} (${label(files.get(todo) ?? "")})`)]
      : []),
    ...findings.map((finding) => adviceLine(finding, program)),
    ...(lost.length || findings.length || configError ? [] : ["Nothing is wrong."]),
  ].join("\n");
}

export const UPKEEP: Verb[] = [
  {
    name: "health",
    summary: "Report bloat and staleness, with what to do about each",
    run({ backlog, terminal }) {
      const report = backlog.health();
      return { text: healthText(report, terminal.program), json: report };
    },
  },
  {
    name: "projects",
    operands: "[rename|cap] [project] [name|count|none]",
    summary: "List projects, rename or merge one, or cap its open todos",
    flags: ["old-name", "new-name"],
    suggest: (backlog, { length }) =>
      length === 0 ? ["rename", "cap"] : length < 3 ? backlog.projects().rows.map(({ name }) => name) : [],
    run: projects,
  },
  {
    name: "config",
    operands: "[get|set] [key] [value]",
    summary: "Show the settings, or get or set one",
    suggest(backlog, [action, key]) {
      if (action === undefined) return ["get", "set"];
      return key === undefined
        ? backlog.settings().map((setting) => setting.key)
        : [...(backlog.setting(key).choices ?? [])];
    },
    run: config,
  },
  {
    name: "context",
    summary: "Print the Open TODOs block, for another agent's start-up hook",
    run({ backlog }) {
      backlog.wake();
      const { text } = backlog.block();
      return { text: text.trimEnd(), json: { block: text } };
    },
  },
  {
    name: "doctor",
    summary: "Check the store, and find todos that went missing",
    flags: ["repair"],
    run({ backlog, flags, terminal }) {
      const checkup = backlog.doctor({ repair: flags.repair });
      const failed =
        checkup.configError !== undefined || (checkup.lost.length + checkup.findings.length > 0 && !checkup.repaired);
      return { text: checkupText(checkup, terminal.program), json: checkup, failed };
    },
  },
  {
    name: "path",
    summary: "Print the path of todo.json",
    run: ({ backlog }) => ({ text: backlog.path(), json: { path: backlog.path() } }),
  },
];
