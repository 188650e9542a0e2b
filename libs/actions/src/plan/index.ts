import { countParameter, optional, PERSON, quoted, textParameter, TodoError } from "@pi-docket/domain";
import { type Edited, findStep, type Step, type StepPatch } from "@pi-docket/plan";
import { carriedText, clearedText, editedText, loadedText, pageOfPlan, stepsText } from "@pi-docket/prompt";
import type { PlanSession } from "@pi-docket/sessions";
import * as Type from "@sinclair/typebox";
import { type Action, actionsFor, type Caller } from "../action";
import { stepList, STEPS_EXAMPLE } from "./steps";

export interface PlanCaller extends Caller {
  session: PlanSession;
}

export const definePlanAction = actionsFor<PlanCaller>();

/** Details are stored in the session with each call, so past this size they hold only the page. */
const MAX_DETAIL_STEPS = 500;

export interface PlanResult {
  /** Whether the text shows the plan as it stands, and not only what changed. */
  isWhole: boolean;
  /** For scripts. */
  data: object;
  /** For other extensions, which read the session. */
  details?: { steps: Step[] };
}

const byOf = ({ backlog }: Caller) => (backlog.reader().actor === PERSON ? "person" : "model");

function idsIn(patches: readonly StepPatch[] = [], refusal: string): string[] {
  if (patches.some(({ id }) => id === undefined)) throw new TodoError("INVALID", refusal);
  return patches.flatMap(({ id }) => id ?? []);
}

function assertUsable(action: "write" | "update", patches: readonly StepPatch[]): void {
  const refusal = (text: string) => new TodoError("INVALID", text);
  if (patches.length === 0)
    throw refusal(`${action} needs steps, an array like ${STEPS_EXAMPLE}. To empty the plan, use clear.`);
  for (const patch of patches) {
    const { id, ...fields } = patch;
    if (id === undefined && !patch.title)
      throw refusal(`A step needs a title or an id, as in ${STEPS_EXAMPLE}, not ${quoted(patch)}.`);
    if (action === "update" && Object.keys(fields).length === 0)
      throw refusal(`The update of step ${quoted(id)} names nothing to change. Example: ${STEPS_EXAMPLE}`);
  }
}

const editing = (name: "write" | "update", summary: string, aliases: string[]) =>
  definePlanAction({
    name,
    aliases,
    summary,
    input: Type.Object({ steps: stepList("title") }),
    run(caller, { steps: patches = [] }): PlanResult & { edited: Edited } {
      assertUsable(name, patches);
      const { key } = caller.session.plan;
      const edited = caller.session.edit(name, patches, byOf(caller));
      const data = {
        steps: edited.changes.map(({ after }) => after),
        dropped: edited.dropped,
        nowReady: edited.nowReady.map(({ id }) => id),
      };
      return { edited, isWhole: edited.plan.key !== key, data };
    },
    text: ({ edited }, { session }) =>
      editedText(edited, {
        sweep: session.settings.reminders,
        openTodo: edited.finishes ? session.openTodo() : undefined,
      }),
  });

const read = definePlanAction({
  name: "read",
  aliases: ["list", "get", "show"],
  summary: "List the steps, or show everything about some",
  input: Type.Object({ steps: stepList("id"), ...optional({ page: countParameter({}) }) }),
  run({ session: { plan } }, { steps: named = [], page = 1 }): PlanResult & { text: string } {
    const asked = named.flatMap(({ id }) => (id === undefined ? [] : findStep(plan, id)));
    if (asked.length > 0)
      return { text: stepsText(asked, plan), isWhole: false, data: { steps: asked }, details: { steps: asked } };
    const shown = pageOfPlan(plan, page);
    const isWhole = page === 1;
    const stored = isWhole && plan.steps.length <= MAX_DETAIL_STEPS ? plan.steps : shown.steps;
    return { text: shown.text, isWhole, data: { steps: plan.steps }, details: { steps: stored } };
  },
  text: ({ text }) => text,
});

const load = definePlanAction({
  name: "load",
  summary: "Load a Markdown checklist",
  input: Type.Object(optional({ path: textParameter({ aliases: ["file"] }), markdown: textParameter() })),
  async run(caller, source) {
    if (!source.path === !source.markdown) throw new TodoError("INVALID", "load takes either path or markdown.");
    const loaded = await caller.session.load(source, byOf(caller));
    const { plan, ...report } = loaded;
    return { loaded, isWhole: true, data: { ...report, steps: plan.steps } };
  },
  text: ({ loaded }) => loadedText(loaded),
});

const ParentTitle = Type.Optional(textParameter({ description: "The title of a new todo for them to be parts of" }));

const carry = definePlanAction({
  name: "carry",
  summary: "Move unfinished steps to the backlog",
  input: Type.Object({ steps: stepList("id"), title: ParentTitle }),
  run(caller, { steps: named, title }) {
    const ids = idsIn(named, 'carry takes steps by id, as in [{"id":"2"}], or none for every unfinished one.');
    const carried = caller.session.carry(byOf(caller), { ids, title: title?.trim() || undefined });
    return { carried, isWhole: false, data: { steps: carried.steps, todos: carried.added, parent: carried.parent } };
  },
  text: ({ carried }) => carriedText(carried),
});

const clear = definePlanAction({
  name: "clear",
  summary: "Empty the plan",
  input: Type.Object({ steps: stepList("id") }),
  run(caller, { steps: named }) {
    if (named)
      throw new TodoError("INVALID", "clear empties the whole plan. To drop one step, update its status to cancelled.");
    const dropped = caller.session.clear(byOf(caller));
    return { dropped, isWhole: true, data: { dropped } };
  },
  text: ({ dropped }) => clearedText(dropped),
});

/** Every action on a session's plan. */
export const PLAN_ACTIONS = {
  write: editing("write", "Replace the list of steps", ["set", "replace"]),
  update: editing("update", "Patch steps by id, and add those with none", ["add", "create", "createMany", "edit"]),
  read,
  load,
  carry,
  clear,
} satisfies Record<string, Action<PlanCaller>>;
