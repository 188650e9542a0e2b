// What one agent's todos must be, given what was acknowledged. Agents share the files, but not their todos.

const isFinished = ({ status }) => status === "done" || status === "cancelled";
const MAX_TODOS = 12;

export const emptyState = (agent) => ({ project: `${agent}-0`, isCapped: false, todos: {} });

/** What an `observe` call returned, in the model's terms. */
export const stateSeen = ({ todos, capped }) => ({
  count: todos.length,
  capped: capped.map(({ name }) => name),
  todos: Object.fromEntries(todos.map(({ id, status, notes, project }) => [id, { status, notes, project }])),
});

export const stateExpected = ({ project, isCapped, todos }) => ({
  count: Object.keys(todos).length,
  capped: isCapped ? [project] : [],
  todos: Object.fromEntries(Object.entries(todos).map(([id, todo]) => [id, { ...todo, project }])),
});

/** Only this todo's text has it, so that a hard prune can be checked by searching the files. */
export const secretOf = (id) => `secret<${id}>`;

/** A random call that the rules allow, and the state `after` it. `unique` is a word that no call has had. */
export function nextOperation(agent, { undone, ...state }, unique, { pick, below }) {
  if (undone && below(2) === 0) return { call: ["undo"], after: undone };
  const { project, todos } = state;
  const ids = Object.keys(todos);
  const some = ids.filter(() => below(3) === 0);
  const id = pick(ids);
  const patched = (which, patch) => ({
    ...state,
    todos: { ...todos, ...Object.fromEntries(which.map((key) => [key, { ...todos[key], ...patch }])) },
  });

  const add = () => {
    const added = Array.from({ length: 1 + below(3) }, (_, index) => `${unique}-${index}`);
    const inputs = added.map((key) => ({ id: key, title: `${agent} ${secretOf(key)}`, project, tags: [key] }));
    return { call: ["addMany", inputs], after: patched(added, { status: "open", notes: "" }) };
  };
  const update = (patch) => () => ({ call: ["updateMany", some, patch], after: patched(some, patch) });
  // Long notes fill the journal, so that trimming happens under faults too. The next call may undo them.
  const writeNotes = () => {
    const { call, after } = update({ notes: unique.padEnd(below(8000), "x") })();
    return { call, after: { ...after, undone: some.length ? state : undefined } };
  };
  const restore = () => {
    const finished = some.filter((key) => isFinished(todos[key]));
    return { call: ["restoreMany", finished], after: patched(finished, { status: "open" }) };
  };
  const rename = () => ({ call: ["renameProject", project, unique], after: { ...state, project: unique } });
  const cap = () => ({ call: ["setProjectCap", project, 1000], after: { ...state, isCapped: true } });
  const destroy = () => {
    const { [id]: gone, ...rest } = todos;
    // Another agent may or may not have archived a finished todo, so only the result tells.
    const box = isFinished(gone) ? "archive" : gone.status === "parked" ? "parked" : "active";
    return { call: ["destroy", box, id], after: { ...state, todos: rest }, destroys: id };
  };
  const keepsState = (call) => () => ({ call, after: state });

  if (ids.length === 0) return add();
  return pick([
    ...Array(3).fill(ids.length < MAX_TODOS ? add : destroy),
    ...["done", "done", "parked", "cancelled"].map((status) => update({ status })),
    ...Array(4).fill(writeNotes),
    restore,
    restore,
    rename,
    cap,
    keepsState(["prune", { all: true }]),
    keepsState(["prune", { all: true }]),
    keepsState(pick([["startUp"], ["doctor"], ["history"]])),
  ])();
}
