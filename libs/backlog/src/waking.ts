// A parked todo whose `until` has passed reads as open, whether or not housekeeping has stored that yet.
import { isWoken, remember, type Todo, withoutUnused } from "@pi-docket/domain";
import type { View } from "@pi-docket/storage";

type Todos = readonly Todo[];

const opened = remember((todo: Todo) => withoutUnused({ ...todo, status: "open", until: undefined }));
const parkedUntil = remember((todos: Todos) => todos.filter(({ until }) => until !== undefined));

/** The same array for as long as the same todos have woken, so that what is remembered of it stays valid. */
const byWokenCount = remember<Todos, Map<number, Todos>>(() => new Map());

/** The view with every todo whose date has come open. */
export function awake(view: View, now: Date): View {
  const { live } = view;
  const wake = (todo: Todo) => (isWoken(todo, now) ? opened(todo) : todo);
  function all(): Todos {
    const stored = live.all();
    const count = parkedUntil(stored).filter((todo) => isWoken(todo, now)).length;
    if (count === 0) return stored;
    const todos = byWokenCount(stored).get(count) ?? stored.map(wake);
    byWokenCount(stored).set(count, todos);
    return todos;
  }
  function get(id: string): Todo | undefined {
    const todo = live.get(id);
    return todo && wake(todo);
  }
  return {
    ...view,
    live: {
      all,
      get,
      referringTo: (ids) => live.referringTo(ids).map(wake),
      withIdPrefix: (...prefixes) => live.withIdPrefix(...prefixes).map(wake),
      inProject: (name) => live.inProject(name).map(wake),
    },
  };
}
