import { checkEvidence, idFromOrigin, isFinished, oneLine, quoted, type Status } from "@pi-docket/domain";
import type { Arrival, Batch, Fields, Reading } from "../arrival";
import { deferred, ForeignRecord } from "./foreign-record";
import { datedLine, dueDate, flag, objects, priority, tags, text, time, wordIn } from "./values";

const BLOCKING_LINKS = ["blocks", "conditional-blocks", "waits-for"];
/** Beads' own machinery, which `bd ready` does not offer as work. */
const INTERNAL_TYPES = ["merge-request", "gate", "molecule", "message", "agent", "role", "rig"];

const status = wordIn<Status>({
  open: "open",
  in_progress: "in_progress",
  hooked: "in_progress",
  blocked: "parked",
  pinned: "parked",
  deferred: "parked",
  closed: "done",
  tombstone: "cancelled",
});

const numberedPriority = (value: unknown) => priority(text(value)?.replace(/^\d$/, "p$&"));

const comments = (value: unknown) =>
  objects(value)
    ?.map((comment) => datedLine(comment.created_at, comment.author, comment.text))
    .join("\n");

/** `bd export` and `bd show --json` name the same two things differently. */
const links = (value: unknown) =>
  objects(value)?.map((link) => ({
    type: text(link.type ?? link.dependency_type)?.toLowerCase() ?? "blocks",
    key: text(link.depends_on_id ?? link.id) ?? "",
  }));

function isEvidence(reason: unknown, title: string): boolean {
  try {
    return Boolean(checkEvidence(text(reason) ?? "", title));
  } catch {
    return false;
  }
}

const isEphemeral = (fields: Fields) => flag(fields.ephemeral ?? fields.wisp);

const isNoWork = ({ pinned, is_template, issue_type }: Fields) =>
  flag(pinned) || flag(is_template) || INTERNAL_TYPES.includes(text(issue_type) ?? "");

function readIssue(fields: Fields, unfinishedEphemeral: Set<unknown>, reading: Reading): Arrival {
  const issue = new ForeignRecord({ name: "beads" }, fields, reading);
  issue.drop("_type", "content_hash", "dependency_count", "dependent_count", "comment_count");
  const id = text(fields.id);
  const title = issue.take("title", text) ?? "";
  const stated = issue.takeStatus("status", status);
  const until = issue.take("defer_until", time);
  const isHeld = (stated === "open" && isNoWork(fields)) || /blocked|pinned/i.test(text(fields.status) ?? "");
  const linked = issue.take("dependencies", links) ?? [];
  const blockedBy = linked.filter(({ type }) => BLOCKING_LINKS.includes(type)).map(({ key }) => key);
  const parent = linked.find(({ type }) => type === "parent-child");
  const related = linked.filter((link) => link !== parent && !BLOCKING_LINKS.includes(link.type));
  for (const { type } of related)
    reading.warnings.add("Links kept in the notes, where they do not block", oneLine(type));
  if (Number(text(fields.comment_count)) > 0 && !fields.comments)
    reading.warnings.add("The file counts comments, but does not hold them, for", quoted(title));
  return issue.toArrival({
    key: id || idFromOrigin(JSON.stringify([title, fields.created_at])),
    title,
    paragraphs: [
      issue.take("description", text),
      issue.take("notes", text),
      issue.take("comments", comments),
      related.map(({ type, key }) => `${type}: ${key}`).join("\n"),
    ],
    project: reading.project ?? reading.currentProject ?? /^(.{1,100})-[^-]+$/.exec(id ?? "")?.[1],
    tags: issue.take("labels", tags),
    priority: issue.take("priority", numberedPriority),
    ...(isHeld ? { status: "parked" } : deferred(stated, until, reading.now)),
    createdAt: issue.take("created_at", time),
    updatedAt: issue.take("updated_at", time),
    closedAt: issue.take("closed_at", time),
    due: issue.take("due_at", dueDate),
    evidence:
      stated === "done" && isEvidence(fields.close_reason, title) ? issue.take("close_reason", text) : undefined,
    parent: parent?.key,
    blockedBy,
    heldBy: blockedBy.filter((key) => unfinishedEphemeral.has(key)),
  });
}

export const isBead = (record: Fields): boolean =>
  "issue_type" in record || "_type" in record || ("created_at" in record && "status" in record);

/** The output of `bd export`, or `.beads/issues.jsonl`. */
export function readBeads(records: Fields[], reading: Reading): Batch {
  const ephemeral = records.filter(isEphemeral);
  reading.warnings.count("Left out, since they are ephemeral", ephemeral.length, "issue");
  const unfinished = ephemeral.filter((record) => !isFinished({ status: status(record.status) ?? "open" }));
  const unfinishedIds = new Set(unfinished.map(({ id }) => text(id)));
  const arrivals = records.flatMap((record) => {
    if (isEphemeral(record)) return [];
    const type = text(record._type) || "issue";
    if (type === "issue") return readIssue(record, unfinishedIds, reading);
    reading.warnings.add("Left out, since they are not issues", `${oneLine(type)} ${quoted(record.key ?? "")}`);
    return [];
  });
  return { arrivals };
}
