import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { PlanSession } from "@pi-docket/sessions";
import { splitLine } from "@pi-docket/commands";
import {
  commandLine,
  didYouMean,
  explain,
  fold,
  oneLine,
  plural,
  printable,
  quoted,
  TodoError,
} from "@pi-docket/domain";
import {
  asId,
  findGroup,
  groupsOf,
  type Plan,
  setCollapsed,
  shortName,
  toggle,
  unfinished,
  unsavedTicks,
} from "@pi-docket/plan";
import { carriedText, checklistCaveats, clearedText } from "@pi-docket/prompt";
import type { Extension } from "../extension";
import { count, listing, lossOf, planName, stepIdList } from "./listing";

interface Call {
  session: PlanSession;
  ctx: ExtensionContext;
  words: string[];
  program: string;
  byStatus: boolean;
}

interface Suggestion {
  word: string;
  about?: string;
}

interface Verb {
  about: string;
  /** What may follow the verb. Without it, nothing may. */
  operands?: string;
  suggest?(plan: Plan): Suggestion[];
  run(call: Call): string | undefined | Promise<string>;
}

const idsIn = (words: string[]) =>
  words
    .flatMap((word) => word.split(","))
    .filter(Boolean)
    .map(asId);
const openIds = (plan: Plan) =>
  unfinished(plan.steps).map((step) => ({ word: shortName(plan, step), about: step.title }));

/** It suggests no command, since those are the backlog's. */
const usageError = (text: string) => new TodoError("USAGE", text);

function saveHint(plan: Plan, program: string): string {
  const ticks = unsavedTicks(plan);
  return ticks > 0 ? `\nThe checklist lacks ${plural(ticks, "tick")}: ${program} save` : "";
}

function show({ session, program, byStatus }: Call, isAll = false): string {
  if (session.plan.steps.length > 0)
    return (
      listing(session.plan, { byStatus, seeAll: isAll ? undefined : `${program} all` }) +
      saveHint(session.plan, program)
    );
  const waiting = session.waiting();
  return waiting
    ? `No plan. An earlier session left ${planName(waiting)}: ${program} resume`
    : `No plan. Ask for one, or run ${program} load <file>.`;
}

function done({ session, words, program }: Call): string {
  if (words.length === 0) throw usageError(`Name the steps: ${program} done <id>…`);
  const { plan, changes, nowReady } = session.tick(idsIn(words));
  const ready = nowReady.length > 0 ? ` Now ready: ${stepIdList(nowReady, plan)}.` : "";
  return `Done: ${stepIdList(
    changes.map(({ after }) => after),
    plan,
  )} (${count(plan.steps)}).${ready}${saveHint(plan, program)}`;
}

async function clear({ session, ctx, words: [flag], program }: Call): Promise<string> {
  if (flag !== undefined && flag !== "--yes") throw usageError(`clear empties the whole plan, and takes only --yes.`);
  const isOwn = session.plan.steps.length > 0;
  const plan = isOwn ? session.plan : session.waiting();
  if (!plan) return "There is no plan to clear.";
  if (!flag && !ctx.hasUI) return `${lossOf(plan)} To clear it, run ${program} clear --yes.`;
  const question = isOwn ? "Clear the plan?" : "Discard the plan that an earlier session left?";
  if (!flag && !(await ctx.ui.confirm(question, lossOf(plan)))) return "The plan stays.";
  if (!isOwn) session.resume();
  return clearedText(session.clear("person"));
}

async function load({ session, words, program }: Call): Promise<string> {
  const path = words.join(" ") || session.plan.source?.path;
  if (!path) throw usageError(`Name the checklist: ${program} load <file>`);
  const loaded = await session.load({ path }, "person");
  const { plan, dropped } = loaded;
  const loss = dropped.length > 0 ? [lossOf({ ...plan, steps: dropped })] : [];
  return [`Loaded ${planName(plan)}.`, ...checklistCaveats(loaded), ...loss].join("\n");
}

async function save({ session }: Call): Promise<string> {
  const { marks, unsaved, path } = await session.save();
  const rest =
    unsaved.length > 0
      ? ` Added or cancelled here, and not shown in the file: ${stepIdList(unsaved, session.plan)}.`
      : "";
  return `Saved ${plural(marks.size, "tick")} to ${oneLine(path, 300)}.${rest}`;
}

function carry({ session, words }: Call): string {
  return carriedText(session.carry("person", idsIn(words)));
}

const arranging = (about: string, change: (plan: Plan, group?: string) => Plan): Verb => ({
  about,
  operands: "[group]",
  suggest: (plan) => groupsOf(plan).map((word) => ({ word })),
  run(call) {
    const { session, words, ctx } = call;
    if (session.plan.steps.length === 0) return show(call);
    session.arrange((plan) => change(plan, words.length > 0 ? findGroup(plan, words.join(" ")) : undefined));
    return ctx.hasUI ? undefined : "There is no widget in this mode. The change shows when there is.";
  },
});

const VERBS = new Map<string, Verb>(
  Object.entries({
    all: { about: "List every step, however many", run: (call) => show(call, true) },
    done: { about: "Mark steps done", operands: "<id>…", suggest: openIds, run: done },
    load: { about: "Load a Markdown checklist, or the same one again", operands: "[file]", run: load },
    save: { about: "Write the ticks back to the checklist", run: save },
    carry: { about: "Move unfinished steps to the backlog", operands: "[id…]", suggest: openIds, run: carry },
    resume: {
      about: "Take up the plan that an earlier session left",
      run: ({ session }) => `Picked up ${planName(session.resume())}.`,
    },
    clear: { about: "Empty the plan", operands: "[--yes]", run: clear },
    toggle: arranging("Fold or unfold the widget, or one group", toggle),
    expand: arranging("Open all groups, or one", (plan, group) => setCollapsed(plan, false, group)),
    collapse: arranging("Close all groups, or one", (plan, group) => setCollapsed(plan, true, group)),
    help: { about: "List these commands", run: ({ program }) => help(program) },
  } satisfies Record<string, Verb>),
);

const help = (program: string): string =>
  [...VERBS]
    .map(([name, { operands = "", about }]) => `${program} ${`${name} ${operands}`.padEnd(18)}${about}`)
    .join("\n");

function run(name: string | undefined, call: Call): ReturnType<Verb["run"]> {
  if (name === undefined) return show(call);
  const verb = VERBS.get(name.toLowerCase());
  if (!verb)
    throw usageError(`Unknown command ${quoted(name)}.${didYouMean(name, VERBS.keys())}\n${help(call.program)}`);
  if (!verb.operands && call.words.length > 0) throw usageError(`${call.program} ${name} takes nothing after it.`);
  return verb.run(call);
}

/** pi replaces the whole argument text with the chosen value. With nothing left to complete, Enter must submit. */
function completions(line: string, plan: Plan) {
  const [, head = "", partial = ""] = /^(.*\s|)(\S*)$/s.exec(line) ?? [];
  const has = (text: string) => fold(text).includes(fold(partial));
  const options: Suggestion[] = head.trim()
    ? (VERBS.get(head.trim().split(/\s/)[0] ?? "")?.suggest?.(plan) ?? []).filter(
        ({ word, about = "" }) => has(word) || has(about),
      )
    : [...VERBS].filter(([name]) => name.startsWith(partial)).map(([word, { about }]) => ({ word, about }));
  if (options.length === 0 || options.some(({ word }) => fold(word) === fold(partial))) return null;
  return options.slice(0, 50).map(({ word, about }) => ({
    value: head + commandLine("", [printable(word)]).trimStart(),
    label: oneLine(word),
    description: about && oneLine(about),
  }));
}

export function registerTasksCommands(extension: Extension, session: PlanSession): void {
  for (const byStatus of [false, true]) {
    extension.names.registerCommand(byStatus ? "/todos" : "/tasks", (program) => ({
      description: `The plan for the job in hand${byStatus ? ", by status" : ""}`,
      getArgumentCompletions: (line) => completions(line, session.plan),
      async handler(line, ctx) {
        const [verb, ...words] = splitLine(line).map(({ value }) => value);
        try {
          const text = await run(verb, { session, ctx, words, program, byStatus });
          if (text) extension.say(ctx, text);
        } catch (error) {
          extension.say(ctx, printable(explain(error, extension.program)), "error");
        }
      },
    }));
  }
}
