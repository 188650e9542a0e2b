import { asKeyword, isObject, type Status } from "@pi-docket/domain";
import { type Arrival, type Batch, type Fields, projectOfFile, type Reading } from "../arrival";
import { ForeignRecord } from "./foreign-record";
import { datedLine, flag, label, object, objects, tags, text, time, wordIn } from "./values";

const state = wordIn<Status>({ open: "open", closed: "done", merged: "done" });

const DROPPED = ["not_planned", "duplicate"];

/** Linked issues come as `{ nodes, totalCount }`. */
const linkedIssues = (value: unknown) => objects(isObject(value) ? value.nodes : value);

const comments = (value: unknown) =>
  objects(value)
    ?.map(({ createdAt, author, body }) => datedLine(createdAt, object(author)?.login, body))
    .join("\n");

function takeStatus(issue: ForeignRecord, fields: Fields): Status {
  const stated = issue.takeStatus("state", state);
  const reason = asKeyword(issue.take("stateReason", label) ?? issue.take("state_reason", label) ?? "");
  const isClosed = issue.take("closed", flag) ?? (time(fields.closedAt) !== undefined || reason === "completed");
  if (stated !== "done" && "state" in fields) return stated;
  if (DROPPED.includes(reason)) return "cancelled";
  return isClosed ? "done" : stated;
}

export const isGithubIssue = (record: Fields): boolean =>
  !("status" in record) &&
  ("number" in record ||
    "stateReason" in record ||
    /\/issues\/\d+$/.test(text(record.url) ?? "") ||
    record.state === "OPEN" ||
    record.state === "CLOSED");

/** The output of `gh issue list --json`, which has only the fields that were asked for. */
export function readGithub(records: Fields[], reading: Reading): Batch {
  const project = projectOfFile(reading);
  const hasUrls = records.some(({ url }) => text(url));
  const keyOf = ({ url, number, id, title }: Fields) =>
    (hasUrls && text(url)) || `${project}#${text(number) ?? text(id) ?? text(title)}`;
  const keysIn = (value: unknown) => linkedIssues(value)?.map(keyOf) ?? [];

  // A link may be stated at either of its ends.
  const parents = new Map<string, string>();
  const blockers = new Map(records.map((record) => [keyOf(record), new Set(keysIn(record.blockedBy))]));
  for (const record of records) {
    for (const key of keysIn(record.subIssues)) parents.set(key, keyOf(record));
    for (const key of keysIn(record.blocking)) blockers.get(key)?.add(keyOf(record));
  }

  const stateless = records.filter((record) => !["state", "closed", "closedAt"].some((name) => name in record));
  reading.warnings.count('Taken as open, since gh was not asked for "state"', stateless.length, "issue");

  const arrivals = records.map((fields): Arrival => {
    const issue = new ForeignRecord({ name: "github", keysCountIn: hasUrls ? undefined : "project" }, fields, reading);
    const key = keyOf(fields);
    const parent = issue.take("parent", object);
    const url = issue.take("url", text);
    const openBlockers = issue.take("blockedBy", linkedIssues)?.filter((blocker) => state(blocker.state) === "open");
    issue.drop("id", "subIssues", "subIssuesSummary", "blocking", ...(url ? ["number"] : []));
    return issue.toArrival({
      key,
      title: issue.take("title", text) ?? "",
      paragraphs: [issue.take("body", text), issue.take("comments", comments), url],
      project,
      status: takeStatus(issue, fields),
      tags: issue.take("labels", tags),
      createdAt: issue.take("createdAt", time),
      updatedAt: issue.take("updatedAt", time),
      closedAt: issue.take("closedAt", time),
      parent: parent ? keyOf(parent) : parents.get(key),
      blockedBy: [...(blockers.get(key) ?? [])],
      heldBy: openBlockers?.map(keyOf),
    });
  });
  return { arrivals };
}
