import { basename, isAbsolute } from "node:path";
import { isFinished, quoted, type Todo, withoutUnused } from "@pi-docket/domain";
import { checklistIds, checklistKey, type ChecklistPlace } from "@pi-docket/plan";
import { type ChecklistItem, parseChecklist } from "@pi-docket/plan/markdown";
import { type Arrival, type Batch, projectOfFile, type Reading } from "../arrival";
import { readOwnTodo } from "../docket-json";
import { EXPORTED_FIELDS, exportedRecord } from "../docket-markdown";
import { ForeignRecord } from "./foreign-record";

type Entry = Pick<Todo, "title" | "status"> & { paragraphs?: (string | undefined)[] };

/** An item, or with none the checklist as a whole. Its words are its identity, so only its box can differ later. */
function arrivalOf(place: ChecklistPlace, item: ChecklistItem | undefined, entry: Entry, reading: Reading): Arrival {
  const record = new ForeignRecord({ name: "markdown", keysCountIn: "file" }, {}, reading);
  const arrival = record.toArrival({ ...entry, key: checklistKey(place, item), project: place.project });
  const [id, ...formerIds] = checklistIds(place, item);
  return { ...arrival, todo: { ...arrival.todo, id }, formerIds, idIsProof: true, stated: item ? ["status"] : [] };
}

function readItem(place: ChecklistPlace, item: ChecklistItem, reading: Reading): Arrival {
  if (item.oddMarker) reading.warnings.add("Open, since the mark's meaning differs between tools", quoted(item.title));
  const withLinks = item.title.includes("](") && item.title !== item.plainTitle ? item.title : undefined;
  const paragraphs = [withLinks, item.notes, item.group && `section: ${item.group}`];
  return arrivalOf(place, item, { title: item.plainTitle, status: item.status, paragraphs }, reading);
}

function readExported(record: Record<string, unknown>, reading: Reading): Arrival {
  const todo = readOwnTodo(record, reading);
  return {
    todo: { ...todo, closedAt: isFinished(todo) ? reading.now : null },
    idIsProof: true,
    stated: EXPORTED_FIELDS,
  };
}

/** The items under one parent, as far as they have been read. */
interface Level {
  parent?: Todo;
  last?: string;
  lastUnfinished?: string;
}

/** An unfinished item cannot be a part of a ticked one, and joins the nearest that is not. */
function levelFor(todo: Todo, levels: Level[]): Level {
  const fits = ({ parent }: Level) => isFinished(todo) || !parent || !isFinished(parent);
  return levels.findLast(fits) ?? {};
}

/** A ticked item holds nothing back, so the one after it waits for the last that is not ticked, too. */
function linked(todo: Todo, level: Level, ordered = false): Todo {
  const before = ordered && !isFinished(todo) ? [level.lastUnfinished, level.last] : [];
  const blockedBy = [...new Set([...(todo.blockedBy ?? []), ...before])].filter((id) => id !== undefined);
  level.last = todo.id;
  if (!isFinished(todo)) level.lastUnfinished = todo.id;
  return withoutUnused({ ...todo, parent: todo.parent ?? level.parent?.id, blockedBy });
}

/** A Markdown checklist. Anyone's becomes one todo with parts, and our own export the todos that it was. */
export function readChecklist(text: string, reading: Reading): Batch {
  const { title, plainTitle, items, skipped } = parseChecklist(text);
  const { file, warnings } = reading;
  const place = { project: projectOfFile(reading), title, file };
  const records = items.map((item) => exportedRecord(item, title));
  const isExport = records.some(Boolean);

  const name = isExport || items.length === 0 ? undefined : (plainTitle ?? file?.name);
  const status = items.every(isFinished) ? "done" : "open";
  // Notes may reach a team, which should not learn the person's folders.
  const paragraphs = [title && file && `file: ${isAbsolute(file.name) ? basename(file.name) : file.name}`];
  const whole =
    name === undefined ? undefined : arrivalOf(place, undefined, { title: name, status, paragraphs }, reading);

  const levels: Level[] = [{ parent: whole?.todo }];
  const arrivals = items.map((item, index): Arrival => {
    const record = records[index];
    const arrival = record ? readExported(record, reading) : readItem(place, item, reading);
    levels.length = item.depth + 1;
    const level = levelFor(arrival.todo, levels);
    if (level !== levels.at(-1)) warnings.add("Moved up, since the item above it is ticked", quoted(item.plainTitle));
    const todo = linked(arrival.todo, level, reading.ordered);
    levels.push({ parent: todo });
    const isChained = reading.ordered && !isFinished(todo);
    return { ...arrival, todo, stated: isChained ? [...(arrival.stated ?? []), "blockedBy"] : arrival.stated };
  });

  if (!isExport) warnings.count("Left out, in code or comments", skipped.inCode, "check mark");
  warnings.count("Left out, with no list bullet or no text", skipped.withoutBullet, "check mark");
  warnings.count("Left out, with no checkbox", skipped.plainBullets, "bullet");
  return { arrivals: whole ? [{ ...whole, isWrapper: true }, ...arrivals] : arrivals };
}
