import { quoted, type Status } from "@pi-docket/domain";
import type { Arrival, Batch, Fields, Reading } from "../arrival";
import { deferred, ForeignRecord } from "./foreign-record";
import { datedLine, dueDate, label, listOf, objects, priority, tags, text, time, wordIn } from "./values";

const status = wordIn<Status>({
  pending: "open",
  recurring: "open",
  waiting: "parked",
  completed: "done",
  deleted: "cancelled",
});

const uuid = (value: unknown) => text(value)?.toLowerCase();

function annotations(value: unknown): string | undefined {
  const notes = objects(value)?.filter(({ description }) => text(description));
  return notes?.map(({ entry, description }) => datedLine(entry, "", description)).join("\n");
}

function readTask(fields: Fields, reading: Reading): Arrival {
  const task = new ForeignRecord({ name: "taskwarrior" }, fields, reading);
  task.drop("id", "urgency", "mask", "imask", "rtype", "parent");
  const stated = task.takeStatus("status", status);
  const isStarted = stated === "open" && time(fields.start);
  const waits = [task.take("wait", time), time(fields.scheduled)].filter((date) => date !== undefined);
  return task.toArrival({
    key: task.take("uuid", uuid) ?? JSON.stringify([fields.description, fields.project, fields.entry]),
    title: task.take("description", text) ?? "",
    paragraphs: [task.take("annotations", annotations)],
    project: task.take("project", label) ?? reading.project,
    tags: task.take("tags", tags),
    priority: task.take("priority", priority),
    ...deferred(isStarted ? "in_progress" : stated, waits.sort().at(-1), reading.now),
    createdAt: task.take("entry", time),
    updatedAt: task.take("modified", time),
    closedAt: task.take("end", time),
    due: task.take("due", dueDate),
    blockedBy: task.take("depends", listOf(uuid)),
  });
}

export const isTask = (record: Fields): boolean => "uuid" in record || "entry" in record;

/** The output of `task export`, from version 2 or 3. */
export function readTaskwarrior(tasks: Fields[], reading: Reading): Batch {
  const templates = new Set(tasks.flatMap(({ parent }) => uuid(parent) ?? []));
  const arrivals = tasks.flatMap((task) => {
    if (!task.recur || !templates.has(uuid(task.uuid) ?? "")) return readTask(task, reading);
    reading.warnings.add("Recurring templates left out (their instances are imported)", quoted(task.description));
    return [];
  });
  return { arrivals };
}
