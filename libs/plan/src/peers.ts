import { findWord, isObject, joinLines } from "@pi-docket/domain";
import { idAfter, MAX_STEPS, NO_PLAN, type Plan, type Step, STEP_STATUSES, tidy, withoutLooseEdges } from "./plan";
import type { SessionEntry } from "./session";

type Fields = Record<string, unknown>;

const objectsIn = (list: unknown): Fields[] => (Array.isArray(list) ? list.filter(isObject) : []);
const textOf = (value: unknown) => (typeof value === "string" || typeof value === "number" ? String(value).trim() : "");
const wordsIn = (list: unknown) => (Array.isArray(list) ? list.map(textOf) : []);

/** Repairs what is incomplete, and leaves out what has no title. */
function planFrom(records: Fields[], head: Partial<Plan>): Plan {
  const given = records.map((record) => ({ record, id: joinLines(textOf(record.id)) }));
  let nextId = idAfter(given, head.nextId);
  const steps = new Map<string, Step>();
  for (const { record, id: wanted } of given.slice(0, MAX_STEPS)) {
    const title = joinLines(textOf(record.title ?? record.subject));
    if (!title) continue;
    const keepsId = wanted && !steps.has(wanted);
    const id = keepsId ? wanted : String(nextId);
    if (!keepsId) nextId += 1;
    const step: Step = {
      id,
      title,
      status: findWord(record.status, STEP_STATUSES) ?? "open",
      notes: textOf(record.description),
      blockedBy: wordsIn(record.blockedBy).filter((blocker) => blocker !== id),
      metadata: isObject(record.metadata) ? record.metadata : undefined,
    };
    for (const field of ["evidence", "group", "owner", "activeForm"] as const) step[field] = textOf(record[field]);
    steps.set(id, tidy(step));
  }
  return steps.size > 0 ? { ...NO_PLAN, ...head, nextId, steps: withoutLooseEdges([...steps.values()]) } : NO_PLAN;
}

function snapshotIn({ type, customType, data, message }: SessionEntry): { tool?: string; snapshot?: unknown } {
  if (type === "custom" && customType === "task-state") return { tool: "task_update", snapshot: data };
  const { role, toolName = "", isError, details } = message ?? {};
  const isList = role === "toolResult" && !isError && ["todo", "manage_todo_list"].includes(toolName);
  return isList ? { tool: toolName, snapshot: details } : {};
}

/** Our own `todo` results list todos too, but never under `operation`, and their ids are not numbers. */
const isChecklistResult = ({ operation, todos }: Fields) =>
  operation !== undefined || objectsIn(todos).some(({ id }) => typeof id === "number");

/**
 * The list that another checklist extension left in a session entry, as a function because only the last one is needed.
 * While one of `otherTools` still keeps that list, it is not ours to take.
 */
export function peerListIn(entry: SessionEntry, otherTools: readonly string[]): (() => Plan) | undefined {
  const { tool = "", snapshot } = snapshotIn(entry);
  if (!isObject(snapshot) || otherTools.includes(tool)) return undefined;
  const list = snapshot.tasks ?? (tool !== "todo" || isChecklistResult(snapshot) ? snapshot.todos : undefined);
  if (!Array.isArray(list)) return undefined;
  const nextId = Number.isSafeInteger(snapshot.nextId) ? Number(snapshot.nextId) : 1;
  return () => planFrom(objectsIn(list), { key: `${entry.id}@${entry.timestamp}`, nextId });
}

/** The plan in todo-widget's state file, where every key is optional and the `tasks` map wins over `groups`. */
export function planFromWidgetState(state: unknown, key: string): Plan {
  const { projectTitle, groups, tasks, collapsedGroups } = isObject(state) ? state : {};
  const latest = new Map(Object.entries(isObject(tasks) ? tasks : {}));
  const records = objectsIn(groups).flatMap((group) =>
    objectsIn(group.tasks).map((task) => {
      const [saved] = objectsIn([latest.get(textOf(task.id))]);
      return { ...task, group: group.title, status: saved?.state ?? task.state };
    }),
  );
  const closed = objectsIn(groups).filter(({ id }) => wordsIn(collapsedGroups).includes(textOf(id)));
  const title = joinLines(textOf(projectTitle)) || undefined;
  const plan = planFrom(records, { key, title, collapsed: closed.map((group) => textOf(group.title)) });
  // They came from a checklist, so loading that again replaces them.
  return { ...plan, steps: plan.steps.map((step) => tidy({ ...step, tick: "open" })) };
}
