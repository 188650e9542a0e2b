// `/tasks`: the plan's actions as a person types them, and what only a person does to a plan.
import type { PlanSession } from "@pi-docket/sessions";
import { withHelp } from "../help";
import type { Verb, VerbTable } from "../verb";
import { editing } from "./editing";
import type { TasksOptions, TaskVerb } from "./shared";
import { arranging, viewing } from "./viewing";
import { wholePlan } from "./whole-plan";

/** The verbs of `/tasks`, on one session's plan. */
export function taskVerbs(session: PlanSession, options: TasksOptions): VerbTable {
  const onSession = (verb: TaskVerb): Verb => ({
    ...verb,
    run(caller, input) {
      session.takeBackUndone();
      return verb.run({ ...caller, session }, input);
    },
    text: (result, caller, input) => verb.text(result, { ...caller, session }, input),
    suggest: (caller, operands) => verb.suggest?.({ ...caller, session }, operands) ?? [],
  });
  const verbs = [...viewing(options), ...editing(options), ...wholePlan(options), ...arranging(options)];
  return withHelp(options.program, verbs.map(onSession));
}
