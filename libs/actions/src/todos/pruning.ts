import type { Backlog } from "@pi-docket/backlog";
import {
  ANY_PROJECT,
  asDays,
  FIELD_INPUTS,
  flagParameter,
  optional,
  type Todo,
  TodoError,
  wordParameter,
  reworded,
} from "@pi-docket/domain";
import { BOXES, type HardPruned } from "@pi-docket/policy";
import {
  changedText,
  hardPruneDeclinedText,
  hardPrunedText,
  hardPrunePreviewText,
  hardPruneQuestion,
  NOBODY_TO_ASK,
} from "@pi-docket/prompt";
import * as Type from "@sinclair/typebox";
import { type Caller, defineAction } from "../action";
import { DryRun, FILTERS, manyJson } from "./parameters";

const days = (description: string) => Type.Number({ description, valueName: "days", read: asDays });

const HARD_ONLY = optional({
  confirm: flagParameter("Go on from the hard prune's preview to its question"),
  box: wordParameter(BOXES, {
    description: "What a hard prune takes from: archive, parked or active",
    valueName: "box",
  }),
  olderThan: days("The age that a hard prune takes"),
  project: FILTERS.project,
  tags: FILTERS.tags,
});

const PruneInput = Type.Object({
  ...optional({
    ageDays: days("Archive what was finished this long ago"),
    all: flagParameter("Every age", { short: "a" }),
    dryRun: DryRun,
    hard: flagParameter("Destroy for good, in place of archiving"),
  }),
  ...HARD_ONLY,
});

export interface Archived {
  total: number;
  ids: string[];
  todos: Todo[];
}

const archived = (todos: Todo[]): Archived => ({ ...manyJson(todos), ids: todos.map(({ id }) => id) });

export interface Destroyed extends HardPruned {
  total: number;
  destroyed: boolean;
  /** Why it stopped at the preview, though it was asked to go on. */
  stoppedBy?: "answer" | "nobody to ask";
}

const isSynced = (backlog: Backlog) => backlog.context().store.isSynced();

const archivedText = ({ todos }: Archived, _: Caller, { dryRun }: { dryRun?: boolean }) =>
  changedText(dryRun ? "Would archive" : "Archived", { todos });

async function hardPrune({ backlog, host }: Caller, input: Type.Static<typeof PruneInput>): Promise<Destroyed> {
  const { hard, confirm = host.asksUnprompted, dryRun, ageDays, ...scope } = input;
  if (ageDays !== undefined) throw new TodoError("USAGE", "A hard prune takes its age from olderThan (--older-than).");
  const preview = backlog.previewHardPrune(scope.project === ANY_PROJECT ? { ...scope, project: undefined } : scope);
  const shown = (todos: Todo[]) => (scope.project === undefined ? backlog.redacted(todos) : todos);
  const spared = { ...preview, todos: shown(preview.todos), total: preview.todos.length, destroyed: false };
  if (!confirm || dryRun || spared.total === 0) return spared;
  if (!host.confirm) return { ...spared, stoppedBy: "nobody to ask" };
  const { title, body } = hardPruneQuestion(preview, isSynced(backlog));
  if (!(await host.confirm(title, body))) return { ...spared, stoppedBy: "answer" };
  const done = await backlog.whenFree(() => backlog.hardPrune(preview), host.signal);
  return { ...done, todos: shown(done.todos), total: done.todos.length, destroyed: true };
}

function destroyedText(result: Destroyed, { backlog, host, format }: Caller): string {
  if (result.destroyed) return hardPrunedText(result, isSynced(backlog));
  if (result.stoppedBy === "answer") return hardPruneDeclinedText(format.isForPerson);
  const preview = hardPrunePreviewText(result, host.program);
  return result.stoppedBy ? `${preview}\n${NOBODY_TO_ASK}` : preview;
}

export const prune = defineAction({
  name: "prune",
  summary: "Archive old finished todos; --hard destroys for good",
  input: PruneInput,
  picksTodos: true,
  run(caller, input): Archived | Promise<Destroyed> {
    if (input.hard) return hardPrune(caller, input);
    const misplaced = Object.keys(HARD_ONLY).find((name) => name in input);
    if (misplaced) {
      const { option } = caller.format;
      throw new TodoError("USAGE", `prune does not take ${option(misplaced, "…")} without ${option("hard")}.`);
    }
    return archived(caller.backlog.prune(input));
  },
  text: (result, caller, input) =>
    "destroyed" in result ? destroyedText(result, caller) : archivedText(result, caller, input),
  failed: (result) => "destroyed" in result && result.unclean.length > 0,
});

export const clear = defineAction({
  name: "clear",
  verb: "clean",
  summary: "Archive every todo with a status, done by default",
  input: Type.Object({
    ...optional({ status: reworded(FIELD_INPUTS.status, { aliases: ["statusFilter"] }), dryRun: DryRun }),
    project: FILTERS.project,
    global: FILTERS.global,
  }),
  picksTodos: true,
  run: ({ backlog }, { status, ...options }) => archived(backlog.clear(status, options)),
  text: archivedText,
});
