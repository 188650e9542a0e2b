// The actions that show single todos, and what happened to them.
import { dateParameter, flagParameter, optional, textParameter, TodoError } from "@pi-docket/domain";
import { historyText, withoutClosingTags } from "@pi-docket/prompt";
import * as Type from "@sinclair/typebox";
import { defineAction } from "../action";
import { FILTERS, Ids, Limit, limited, todosJson } from "./parameters";

const HISTORY_IN_DETAIL = 10;

export const get = defineAction({
  name: "get",
  verb: "show",
  summary: "Show todos with their notes",
  operands: "<id>...",
  input: Type.Object(optional({ ids: Ids, all: flagParameter(), limit: Type.Integer() })),
  showsNotes: true,
  run(caller, { ids = [], all, limit = HISTORY_IN_DETAIL }) {
    if (ids.length === 0 && !all) throw new TodoError("INVALID", "get needs id.");
    const details = ids.map((id) => caller.backlog.detail(id));
    const history = all ? caller.backlog.history(limited(caller, { ids, limit })) : undefined;
    return { ...details[0], ...history, details };
  },
  text({ details, activity, total = 0, elsewhere = 0 }, { backlog, format }) {
    const cards = details.map((detail) => format.detail(detail, backlog.reader())).join("\n\n");
    if (!activity) return cards;
    const history = withoutClosingTags(historyText({ activity, total, elsewhere }, format.widen));
    return cards ? `${cards}\nhistory:\n${history}` : history;
  },
  json: ({ details }) => todosJson({ todos: details.map(({ todo }) => todo) }),
});

export const history = defineAction({
  name: "history",
  summary: "Show who changed what, newest first",
  operands: "[id]...",
  input: Type.Object({
    global: FILTERS.global,
    project: FILTERS.project,
    ...optional({
      ids: Ids,
      limit: Limit,
      since: dateParameter("Changes made on or after this date"),
      before: dateParameter("Changes made before this date"),
      by: textParameter({ description: "Changes by this agent, or by agents, user or me", valueName: "name" }),
    }),
  }),
  run: (caller, filter) => caller.backlog.history(limited(caller, filter)),
  text: (found, { format }) => historyText(found, format.widen),
});
