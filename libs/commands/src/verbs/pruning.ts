import type { Status, Todo } from "@pi-docket/domain";
import type { Box } from "@pi-docket/policy";
import { changedText, hardPrunedText, hardPrunePreviewText, hardPruneQuestion } from "@pi-docket/prompt";
import type { FlagName } from "../flags";
import { type Call, manyJson, type Output, usageError, type Verb } from "../verb";
import { tagsOf } from "./fields";

const HARD_ONLY: FlagName[] = ["confirm", "box", "older-than", "project", "tag", "tags"];

const archived = ({ flags }: Call, todos: Todo[]): Output => ({
  text: changedText(flags["dry-run"] ? "Would archive" : "Archived", { todos, ready: [] }),
  json: manyJson(todos),
});

async function hardPrune({ backlog, flags, terminal }: Call): Promise<Output> {
  if (flags["age-days"] !== undefined) throw usageError("A hard prune takes its age from --older-than.", "prune");
  const { project, all } = flags;
  const preview = backlog.previewHardPrune({
    box: flags.box as Box,
    olderThan: flags["older-than"],
    project,
    all,
    tags: tagsOf(flags),
  });
  const mayAsk = (flags.confirm ?? terminal.asksUnprompted) && !flags["dry-run"] && preview.todos.length > 0;
  const { title, body } = hardPruneQuestion(preview);
  if (mayAsk && (await terminal.confirm?.(title, body))) {
    const done = backlog.hardPrune(preview);
    return {
      text: hardPrunedText(done),
      json: { ...manyJson(done.todos), destroyed: true, unclean: done.unclean },
      failed: done.unclean.length > 0,
    };
  }
  const isUnasked = mayAsk && !terminal.confirm;
  const text = mayAsk && !isUnasked ? "Nothing was destroyed." : hardPrunePreviewText(preview, terminal.program);
  return {
    text: isUnasked ? `${text}\nIt asks a question, so it must run in the user's own terminal.` : text,
    json: { ...manyJson(preview.todos), destroyed: false },
  };
}

function prune(call: Call): Output | Promise<Output> {
  const { backlog, flags } = call;
  if (flags.hard) return hardPrune(call);
  const misplaced = HARD_ONLY.find((name) => flags[name] !== undefined);
  if (misplaced) throw usageError(`--${misplaced} goes only with --hard.`, "prune");
  return archived(call, backlog.prune({ ageDays: flags["age-days"], all: flags.all, dryRun: flags["dry-run"] }));
}

export const PRUNING: Verb[] = [
  {
    name: "prune",
    summary: "Archive old finished todos; --hard destroys for good",
    flags: ["age-days", "all", "dry-run", "hard", ...HARD_ONLY],
    run: prune,
  },
  {
    name: "clean",
    aliases: ["clear"],
    summary: "Archive every todo with a status, done by default",
    flags: ["status", "dry-run"],
    run: (call) =>
      archived(call, call.backlog.clear(call.flags.status as Status | undefined, { dryRun: call.flags["dry-run"] })),
  },
];
