import { type Graph, graphOf, type Todo } from "@pi-docket/domain";
import type { View } from "@pi-docket/storage";
import { findTodo } from "./boxes";

/** Each search passes over every todo, so after this many an index of them all is cheaper. */
const MAX_SEARCHES = 6;

export function graphOfRows(rows: View["live"]): Graph<Todo> {
  const searched = new Map<string, Todo[]>();
  let whole: Graph<Todo> | undefined;
  function referringTo(id: string): readonly Todo[] {
    if (searched.size >= MAX_SEARCHES) whole ??= graphOf(rows.all());
    if (whole) return whole.referringTo(id);
    const found = searched.get(id) ?? rows.referringTo([id]);
    searched.set(id, found);
    return found;
  }
  return { get: (id) => rows.get(id), referringTo };
}

/** The live todos, for a question about a few of them. Everything in the archive is finished, and holds nothing back. */
export const liveGraph = ({ live }: View): Graph<Todo> => graphOfRows(live);

/** The live todos, for a question about many of them. */
export const wholeGraph = ({ live }: View): Graph<Todo> => graphOf(live.all());

/** With the archived todos that live ones name. */
export const storedGraph = (view: View): Graph<Todo> => ({ ...liveGraph(view), get: (id) => findTodo(view, id) });
