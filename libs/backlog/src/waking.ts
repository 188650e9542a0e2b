// A parked todo whose `until` has passed reads as open, whether or not housekeeping has stored that yet.
import { isWoken, remember, rememberBetween, type Todo, untilArrivesAt, withoutUnused } from "@pi-docket/domain";
import type { View } from "@pi-docket/storage";

type Todos = readonly Todo[];

const opened = remember((todo: Todo) => withoutUnused({ ...todo, status: "open", until: undefined }));
const wakeAt = (now: Date) => (todo: Todo) => (isWoken(todo, now) ? opened(todo) : todo);

/** The same array for as long as the same todos have woken, so that what is remembered of it stays valid. */
const allAwake = rememberBetween(
  (todos: Todos) => todos.filter(({ until }) => until !== undefined).map(({ until = "" }) => untilArrivesAt(until)),
  (todos, now) => (todos.some((todo) => isWoken(todo, now)) ? todos.map(wakeAt(now)) : todos),
);

/** The view with every todo whose date has come open. */
export function awake(view: View, now: Date): View {
  const { live } = view;
  const wake = wakeAt(now);
  function get(id: string): Todo | undefined {
    const todo = live.get(id);
    return todo && wake(todo);
  }
  return {
    ...view,
    live: {
      all: () => allAwake(live.all(), now),
      get,
      referringTo: (ids) => live.referringTo(ids).map(wake),
      withIdPrefix: (...prefixes) => live.withIdPrefix(...prefixes).map(wake),
      titled: (titles) => live.titled(titles).map(wake),
      inProject: (name) => live.inProject(name).map(wake),
    },
  };
}
