import { findWord, isFinished, isObject, oneLine, quoted, type Status, STATUSES, TodoError } from "@pi-docket/domain";
import { type Arrival, type Batch, type Fields, projectOfFile, type Reading } from "../arrival";
import { createDistinctKeys, ForeignRecord } from "./foreign-record";
import { label, listOf, objects, priority, tags, text, time, wordIn } from "./values";

const DEFAULT_TAG = "master";

const ownStatus = wordIn<Status>({ review: "in_progress", blocked: "parked" });
const status = (value: unknown) => ownStatus(value) ?? findWord(value, STATUSES);

const headed = (heading: string, body: string | undefined) => body && `${heading}:\n${body}`;

const holdsTasks = (value: unknown): value is Fields => isObject(value) && Array.isArray(value.tasks);

/** A task or a subtask, with its id and dependencies as the whole tag knows them: `3` or `3.1`. */
interface Task {
  fields: Fields;
  id: string;
  wholeId(dependency: string): string;
  parent?: Task;
}

const idOf = ({ id, title }: Fields) => label(id) ?? oneLine(text(title) ?? "");

function withSubtasks(fields: Fields): Task[] {
  const task: Task = { fields, id: idOf(fields), wholeId: String };
  const inTask = (id: string) => (id.includes(".") ? id : `${task.id}.${id}`);
  const subtasks = objects(fields.subtasks) ?? [];
  const siblings = new Set(subtasks.map((subtask) => inTask(idOf(subtask))));
  // A number that no sibling has is a task's.
  const wholeId = (id: string) => (siblings.has(inTask(id)) ? inTask(id) : id);
  return [task, ...subtasks.map((subtask) => ({ fields: subtask, id: inTask(idOf(subtask)), wholeId, parent: task }))];
}

/** Task Master never offers the subtasks of a finished task. */
function statusUnder({ fields, parent }: Task, own: Status, { warnings }: Reading): Status {
  const above = status(parent?.fields.status) ?? "open";
  if (isFinished({ status: own }) || !isFinished({ status: above })) return own;
  warnings.add("Closed with their task, though not marked so", quoted(fields.title));
  return above;
}

function readTag(tag: string, records: Fields[], reading: Reading): Arrival[] {
  const project = projectOfFile(reading);
  const keyOf = (id: string) => [project, tag, id].join("/");
  const distinct = createDistinctKeys();
  const tasks = records.flatMap(withSubtasks);
  const ids = new Set(tasks.map(({ id }) => id));
  const ownKeyOf = ({ id, fields }: Task) => distinct(keyOf(id), fields.title);

  return tasks.map((each) => {
    const { fields, id, wholeId, parent } = each;
    if (!("title" in fields))
      throw new TodoError("INVALID", `A task of ${reading.name} has no "title": ${quoted(fields)}.`);
    const task = new ForeignRecord({ name: "taskmaster", keysCountIn: "file" }, fields, reading);
    task.drop("id", "parentId", "parentTaskId");
    if (!parent) task.take("subtasks", objects);
    const blockers = task.take("dependencies", listOf(label))?.map(wholeId) ?? [];
    return task.toArrival({
      key: ownKeyOf(each),
      title: task.take("title", text) ?? "",
      paragraphs: [
        task.take("description", text),
        task.take("details", text),
        headed("Test strategy", task.take("testStrategy", text)),
        `id: ${id}`,
      ],
      project,
      status: statusUnder(each, task.takeStatus("status", status), reading),
      priority: task.take("priority", priority) ?? priority(parent?.fields.priority),
      tags: [...new Set([...(tag === DEFAULT_TAG ? [] : [tag]), ...(task.take("tags", tags) ?? [])])],
      createdAt: task.take("createdAt", time),
      updatedAt: task.take("updatedAt", time),
      parent: parent && ownKeyOf(parent),
      blockedBy: blockers.map(keyOf),
      heldBy: blockers.filter((blocker) => !ids.has(blocker)).map(keyOf),
    });
  });
}

export const isTaskMasterFile = (record: Fields): boolean =>
  holdsTasks(record) || (!("title" in record) && Object.values(record).some(holdsTasks));

/** `tasks.json`: `{ "<tag>": { "tasks": [] } }`, or in older files `{ "tasks": [] }`. */
export function readTaskMaster(documents: Fields[], reading: Reading): Batch {
  const arrivals = documents.flatMap((document) => {
    const tagged = holdsTasks(document) ? { [DEFAULT_TAG]: document } : document;
    return Object.entries(tagged).flatMap(([name, content]) => {
      const tag = oneLine(name, 100);
      if (!holdsTasks(content)) {
        reading.warnings.add("Left out, since they hold no tasks", quoted(tag));
        return [];
      }
      const tasks = objects(content.tasks);
      if (!tasks) throw new TodoError("INVALID", `${reading.name} has something that is no task under ${quoted(tag)}.`);
      return readTag(tag, tasks, reading);
    });
  });
  return { arrivals };
}
