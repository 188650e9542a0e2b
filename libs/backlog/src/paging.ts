import type { Page, Todo, Tree } from "@pi-docket/domain";
import type { BrowseFilter } from "./filter";

type Request = Pick<BrowseFilter, "around" | "isFolded"> & Pick<Page, "page" | "limit">;
type Rows = Pick<Page, "todos" | "total" | "page" | "limit" | "depths" | "foldable" | "position">;

function unfolded({ todos, depths }: Tree, { around, isFolded }: Request) {
  if (!isFolded || depths.size === 0)
    return { shown: todos, position: around === undefined ? -1 : todos.findIndex(({ id }) => id === around) };
  const shown: Todo[] = [];
  const foldable = new Set<string | undefined>();
  let position = -1;
  let foldedDepth = Infinity;
  for (const todo of todos) {
    const depth = depths.get(todo.id) ?? 0;
    if (depth > 0) foldable.add(todo.parent);
    if (depth <= foldedDepth) {
      shown.push(todo);
      foldedDepth = isFolded(todo.id) ? depth : Infinity;
    }
    if (todo.id === around) position = shown.length - 1;
  }
  return { shown, foldable, position };
}

/** One page of the rows that are not under a folded todo. */
export function pageOfTree(tree: Tree, request: Request): Rows {
  const { limit } = request;
  const { shown, foldable, position } = unfolded(tree, request);
  const page = position < 0 ? request.page : Math.floor(position / limit) + 1;
  const todos = shown.slice((page - 1) * limit, page * limit);
  const ids = todos.map(({ id }) => id);
  const parts = ids.filter((id) => tree.depths.has(id));
  return {
    todos,
    total: shown.length,
    page,
    limit,
    depths: Object.fromEntries(parts.map((id) => [id, tree.depths.get(id) ?? 0])),
    ...(foldable && { foldable: ids.filter((id) => foldable.has(id)) }),
    ...(position >= 0 && { position }),
  };
}
