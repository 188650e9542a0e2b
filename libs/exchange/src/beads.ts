import { checkEvidence, findWord, idFromOrigin, oneLine, PRIORITIES, quoted, type Status } from "@pi-docket/domain";
import type { Arrival, Batch, Fields, Reading } from "./arrival";
import { datedLine, deferred, ForeignRecord, objects, tags, text, time, wordIn } from "./foreign-record";

const status = wordIn<Status>({
  open: "open",
  blocked: "open",
  pinned: "open",
  in_progress: "in_progress",
  hooked: "in_progress",
  deferred: "parked",
  closed: "done",
  tombstone: "cancelled",
});

const priority = (value: unknown) => findWord(text(value)?.replace(/^\d$/, "p$&"), PRIORITIES);

const comments = (value: unknown) =>
  objects(value)
    ?.map((comment) => datedLine(comment.created_at, comment.author, text(comment.text) ?? ""))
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

function readIssue(fields: Fields, reading: Reading): Arrival {
  const issue = new ForeignRecord("beads", fields, reading);
  issue.drop("_type", "content_hash", "dependency_count", "dependent_count", "comment_count");
  const id = text(fields.id);
  const title = issue.take("title", text) ?? "";
  const stated = issue.take("status", status) ?? "open";
  const linked = issue.take("dependencies", links) ?? [];
  const related = linked.filter(({ type }) => type !== "blocks");
  for (const { type } of related)
    reading.warnings.add("Links kept in the notes, where they do not block", oneLine(type));
  if (Number(fields.comment_count) > 0 && !fields.comments)
    reading.warnings.add("The file counts comments, but does not hold them, for", quoted(title));
  return issue.toArrival({
    key: id || idFromOrigin(JSON.stringify([title, fields.created_at])),
    text: title,
    paragraphs: [
      issue.take("description", text),
      issue.take("notes", text),
      issue.take("comments", comments),
      related.map(({ type, key }) => `${type}: ${key}`).join("\n"),
    ],
    project: reading.project ?? reading.currentProject ?? /^(.{1,100})-[^-]+$/.exec(id ?? "")?.[1],
    tags: issue.take("labels", tags),
    priority: issue.take("priority", priority),
    ...deferred(stated, issue.take("defer_until", time), reading.now),
    createdAt: issue.take("created_at", time),
    updatedAt: issue.take("updated_at", time),
    closedAt: issue.take("closed_at", time),
    due: issue.take("due_at", time),
    evidence:
      stated === "done" && isEvidence(fields.close_reason, title) ? issue.take("close_reason", text) : undefined,
    blockedBy: linked.filter(({ type }) => type === "blocks").map(({ key }) => key),
  });
}

export const isBead = (record: Fields): boolean => ["issue_type", "created_at", "_type"].some((key) => key in record);

/** The output of `bd export`, or `.beads/issues.jsonl`. */
export function readBeads(records: Fields[], reading: Reading): Batch {
  const arrivals = records.flatMap((record) => {
    if ((text(record._type) || "issue") === "issue") return readIssue(record, reading);
    reading.warnings.add(
      "Left out, since they are not issues",
      `${oneLine(String(record._type))} ${quoted(record.key ?? "")}`,
    );
    return [];
  });
  return { arrivals };
}
