import { blankTodo, type Project, remember, type Todo } from "@pi-docket/domain";
import { isTied } from "./repositories";

const keptOf = remember<readonly Todo[], Map<string, readonly Todo[]>>(() => new Map());

/** What concerns someone: inside a repository its project and the general todos, and otherwise everything. */
export class Scope {
  private readonly elsewhere: ReadonlySet<string>;

  /** Without a `project`, the scope is everything. */
  constructor(
    readonly project?: string,
    registry: readonly Project[] = [],
  ) {
    const others = registry.filter((entry) => isTied(entry) && entry.name !== project);
    this.elsewhere = new Set(others.map(({ name }) => name));
  }

  includes({ project }: Pick<Todo, "project">): boolean {
    return !this.elsewhere.has(project);
  }

  /** The same array each time, and `todos` itself if none is left out, so that what is remembered of it stays valid. */
  keep(todos: readonly Todo[]): readonly Todo[] {
    if (this.elsewhere.size === 0) return todos;
    const key = JSON.stringify([...this.elsewhere]);
    const kept = keptOf(todos).get(key) ?? todos.filter((todo) => this.includes(todo));
    keptOf(todos).set(key, kept);
    return kept.length === todos.length ? todos : kept;
  }

  /** The todo, or only its id and status if it is another repository's. */
  redact(todo: Todo): Todo {
    if (this.includes(todo)) return todo;
    return { ...blankTodo(todo.id, todo.createdAt), title: "(in another repository)", status: todo.status };
  }
}
