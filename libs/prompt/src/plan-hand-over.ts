import {
  label,
  LIMITS,
  listSome,
  progressText,
  quoted,
  type Todo,
  unfinishedFirst,
  type Workplace,
  type WorkSoFar,
} from "@pi-docket/domain";
import type { Plan, Started } from "@pi-docket/plan";
import { inline } from "./inline";
import { lines } from "./lines";
import { planSummary, sourceLine, stepName } from "./plan-rows";
import { idAndTitle } from "./todo-rows";

const MAX_DONE_ROWS = 10;
const MAX_STEPS_SHOWN = 20;

/** Such as "pi@fix-login on branch fix-login in /src/api". */
function placeText({ agent, branch, worktree }: Workplace): string {
  const onBranch = branch ? ` on branch ${inline(branch, LIMITS.path)}` : "";
  return `${agent ? inline(agent) : "an agent"}${onBranch} in ${inline(worktree, LIMITS.path)}`;
}

export const earlierLine = (earlier: readonly Workplace[] = []): string =>
  earlier.length > 0 ? `Earlier work, maybe uncommitted, is by ${earlier.map(placeText).join("; ")}.` : "";

/** The last steps that are done, with what was checked. */
function doneLines(plan: Plan): string[] {
  const done = plan.steps.filter(({ status }) => status === "done");
  if (done.length === 0) return [];
  const rows = done.slice(-MAX_DONE_ROWS).map((step) => {
    const facts = [
      inline(step.title, 80),
      step.evidence && inline(step.evidence, 200),
      step.unverified && "unverified",
    ];
    return `- [${stepName(step, plan)}] ${facts.filter(Boolean).join(" · ")}`;
  });
  return [done.length > rows.length ? "Done last:" : "Done:", ...rows];
}

function previousLine({ plan, previous }: Started): string {
  if (!previous) return "";
  if (!previous.todo) return "Your unfinished plan was set aside, and the user can resume it.";
  const owner = `[${label(previous.todo)}]`;
  return plan ? `Your unfinished plan stays with ${owner}.` : `Your plan is that of ${owner}. write begins a new one.`;
}

/** What a todo that was just started brings with it. Empty when there is nothing to tell. */
export function startedText(started: Started): string {
  const { todo, plan, earlier, busy } = started;
  return lines(
    plan &&
      lines(
        `The plan of [${label(todo.id)}] is now yours.`,
        ...planSummary(plan),
        ...doneLines(plan),
        sourceLine(plan),
      ),
    earlierLine(earlier),
    busy && `Still alive, and keeping its own plan for this todo: ${placeText(busy)}.`,
    previousLine(started),
  );
}

export const stillOpenLine = (todo: Todo): string =>
  `The plan's todo is still open: ${idAndTitle(todo)}. Complete it if this was all of it.`;

function progressAndSteps({ steps }: WorkSoFar, list: typeof listSome): string {
  if (steps.length === 0) return "";
  const shown = steps.length > MAX_STEPS_SHOWN ? unfinishedFirst(steps) : steps;
  const stepText = ({ title, status, evidence }: WorkSoFar["steps"][number]) =>
    `${quoted(inline(title, 80))} (${status}${evidence ? `: ${inline(evidence, 120)}` : ""})`;
  return `${progressText(steps)} done: ${list(shown, MAX_STEPS_SHOWN, stepText)}`;
}

/** For a todo's detail: where it is worked on, and how far that is. */
export const workFields = (work: WorkSoFar, list = listSome): [name: string, value: string][] => [
  ["branch", inline(work.branch ?? "", LIMITS.path)],
  ["worktree", inline(work.worktree, LIMITS.path)],
  ["steps", progressAndSteps(work, list)],
  ["earlier", work.earlier.map(placeText).join("; ")],
];
