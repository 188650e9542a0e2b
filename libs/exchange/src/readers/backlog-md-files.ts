// The files of a Backlog.md project: one Markdown file a task, with YAML front matter.
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { explain, isObject, oneLine, printable, TodoError } from "@pi-docket/domain";
import { splitFrontMatter } from "@pi-docket/plan/markdown";
import { attempt } from "@pi-docket/storage";
import { FAILSAFE_SCHEMA, loadAll } from "js-yaml";
import type { Fields, Warnings } from "../arrival";
import { readImportText } from "../import-text";
import { listOf, text } from "./values";

/** The live ones come first, because an archived task's id may have been reused. */
const TASK_FOLDERS = ["tasks", "completed", "drafts", "archive/tasks", "archive/drafts"] as const;
export type TaskFolder = (typeof TASK_FOLDERS)[number];

export interface TaskFile {
  fields: Fields;
  body: string;
  folder: TaskFolder;
  /** A task that was not asked for is read only so that the others' links to it can be followed. */
  isWanted: boolean;
}

/** Backlog.md lets people write `assignee: @sam`, which YAML does not. */
const PEOPLE = /^((?:assignee|reporter):[ \t]*|[ \t]*- )(\[?@.*)$/gm;
const NULLS: unknown[] = ["null", "~"];

/** Every value is text, so that the id 1.10 is not the number 1.1. */
function parseYaml(yaml: string, name: string): Fields {
  try {
    const quotedPeople = yaml.replace(PEOPLE, (_, key: string, people: string) => key + JSON.stringify(people));
    const [fields] = loadAll(quotedPeople, { schema: FAILSAFE_SCHEMA, json: true, maxAliases: 0 });
    return Object.fromEntries(
      Object.entries(isObject(fields) ? fields : {}).filter(([, value]) => !NULLS.includes(value)),
    );
  } catch (error) {
    throw new TodoError(
      "INVALID",
      `${name} has YAML that cannot be read: ${oneLine(explain(error).split("\n")[0] ?? "")}.`,
    );
  }
}

/** Other Markdown files have front matter too, but not these keys. */
export function isTaskFile(content: string): boolean {
  const { yaml = "" } = /^\s*---/.test(content) ? splitFrontMatter(printable(content)) : {};
  return /^id:/m.test(yaml) && /^status:/m.test(yaml) && /^(created_date:|id:\W*task-\d)/im.test(yaml);
}

export function parseTaskFile(content: string, name: string): Pick<TaskFile, "fields" | "body"> {
  const { yaml = "", body } = splitFrontMatter(printable(content));
  const fields = yaml ? parseYaml(yaml, name) : {};
  if (text(fields.id)) return { fields, body };
  throw new TodoError("INVALID", `${name} has no front matter with an id.`);
}

const configOf = (root: string) =>
  [join(root, "config.yml"), join(root, "config.yaml"), join(dirname(root), "backlog.config.yml")].find(existsSync);

export const isBacklogFolder = (path: string): boolean =>
  TASK_FOLDERS.some((folder) => existsSync(join(path, folder))) &&
  (/^\.?backlog$/.test(basename(path)) ||
    ["config.yml", "config.yaml"].some((name) => existsSync(join(path, name))) ||
    (configOf(path) !== undefined && existsSync(join(path, "tasks"))));

/** The Backlog.md folder of which `path` is a folder of tasks. */
export function backlogAround(path: string): string | undefined {
  return [dirname(path), dirname(dirname(path))].find(
    (root) => TASK_FOLDERS.some((folder) => join(root, folder) === path) && isBacklogFolder(root),
  );
}

/** The project's own statuses, in order. */
export function statusesIn(root: string): string[] | undefined {
  const path = configOf(root);
  return path ? listOf(text)(parseYaml(readImportText(path), path).statuses) : undefined;
}

export function taskPathsIn(root: string): { path: string; folder: TaskFolder }[] {
  const byNumber = new Intl.Collator("en", { numeric: true }).compare;
  return TASK_FOLDERS.filter((folder) => existsSync(join(root, folder))).flatMap((folder) => {
    const path = join(root, folder);
    const names = attempt("read", path, () => readdirSync(path)).filter((name) => /^[^.].*\.md$/i.test(name));
    return names.sort(byNumber).map((name) => ({ path: join(path, name), folder }));
  });
}

/** Backlog.md passes over a file that it cannot read. So do we, but we name it. */
export function readTaskFile(path: string, warnings?: Warnings): Pick<TaskFile, "fields" | "body"> | undefined {
  try {
    return parseTaskFile(readImportText(path), path);
  } catch (error) {
    if (!(error instanceof TodoError)) throw error;
    warnings?.add("Left out", oneLine(error.message, 400).replace(/\.$/, ""));
    return undefined;
  }
}
