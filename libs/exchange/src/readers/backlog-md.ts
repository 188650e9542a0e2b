import { findWord, isFinished, oneLine, type Status, STATUSES } from "@pi-docket/domain";
import { type Arrival, type Batch, projectOfFile, type Reading } from "../arrival";
import type { TaskFile, TaskFolder } from "./backlog-md-files";
import { createDistinctKeys, ForeignRecord } from "./foreign-record";
import { dueDate, label, listOf, priority, type Reader, tags, text, time, wordIn } from "./values";

const DEFAULT_STATUSES = ["To Do", "In Progress", "Done"];
/** The comments between which Backlog.md keeps each section. */
const MARKERS = /^<!-- [A-Z_:]+:(?:BEGIN|END) -->[ \t]*(?:\n|$)/gm;

const ownWord = wordIn<Status>({
  draft: "parked",
  blocked: "parked",
  "won't_do": "cancelled",
  wont_do: "cancelled",
  wontfix: "cancelled",
  rejected: "cancelled",
});
const knownWord = (value: unknown) => ownWord(value) ?? findWord(value, STATUSES);

/** A project's own word is read by its place: the last is done, and those after work has begun are in progress. */
function statusReader(statuses: readonly string[]): Reader<Status> {
  const begun = statuses.findIndex((word) => knownWord(word) === "in_progress");
  return (value) => {
    const place = statuses.findIndex((word) => word.toLowerCase() === text(value)?.toLowerCase());
    if (knownWord(value) || place < 0) return knownWord(value);
    if (place === statuses.length - 1) return "done";
    return place < Math.max(begun, 1) ? "open" : "in_progress";
  };
}

function statusIn(folder: TaskFolder, stated: Status): Status {
  if (folder === "drafts") return "parked";
  if (folder === "completed") return isFinished({ status: stated }) ? stated : "done";
  return folder === "tasks" ? stated : "cancelled";
}

/** A time of day is written in UTC, with no zone. */
const utcTime = (value: unknown) => time(text(value)?.replace(/^\S+[ T]\d\d:\d\d(:\d\d)?$/, "$&Z"));

/** `BACK-012`, `task-12` and `12` are one task. Drafts have numbers of their own. */
const numberOf = (id: unknown) =>
  label(id)
    ?.toLowerCase()
    .replace(/^(?!draft-)[a-z]+-/, "")
    .replace(/(?<!\d)0+(?=\d)/g, "");

/** The tasks of one Backlog.md folder, the live ones first. */
export function readBacklogMd(files: readonly TaskFile[], statuses: string[] | undefined, reading: Reading): Batch {
  const project = projectOfFile(reading);
  const status = statusReader(statuses?.length ? statuses : DEFAULT_STATUSES);
  const distinct = createDistinctKeys();
  // A number can be reused once its task is archived, so the day of creation is part of the key.
  const tasks = files.map((file) => {
    const { id, created_date, title } = file.fields;
    const number = numberOf(id) ?? "";
    const key = distinct([project, number, oneLine(text(created_date) ?? "").slice(0, 10)].join("/"), title);
    return { ...file, number, key, status: statusIn(file.folder, status(file.fields.status) ?? "parked") };
  });
  const byNumber = new Map(tasks.toReversed().map((task) => [task.number, task]));
  const keyOf = (number: string) => byNumber.get(number)?.key ?? `${project}/${number}`;

  const arrivals = tasks
    .filter(({ isWanted }) => isWanted)
    .map(({ fields, body, folder, key }): Arrival => {
      const task = new ForeignRecord({ name: "backlog.md", keysCountIn: "file" }, fields, reading);
      task.drop("id", "ordinal");
      const blockers = task.take("dependencies", listOf(numberOf)) ?? [];
      const parent = task.take("parent_task_id", numberOf) ?? task.take("parent", numberOf);
      const ownStatus = status(fields.status) && !knownWord(fields.status) ? `\nstatus: ${text(fields.status)}` : "";
      return task.toArrival({
        key,
        title: task.take("title", text) ?? "",
        paragraphs: [
          body
            .replace(MARKERS, "")
            .trim()
            .replace(/^## Description\s+/, ""),
          `id: ${text(fields.id)}${ownStatus}`,
        ],
        project,
        status: statusIn(folder, task.takeStatus("status", status)),
        priority: task.take("priority", priority),
        tags: task.take("labels", tags),
        due: task.take("due_date", dueDate),
        createdAt: task.take("created_date", utcTime),
        updatedAt: task.take("updated_date", utcTime),
        parent: parent && keyOf(parent),
        blockedBy: blockers.map(keyOf),
        heldBy: blockers.filter((number) => byNumber.get(number)?.status !== "done").map(keyOf),
      });
    });
  return { arrivals };
}
