import { TODO_ACTIONS } from "@pi-docket/actions";
import { label, oneLine, plural, shortAge, type Todo } from "@pi-docket/domain";
import type { AgentAtWork } from "@pi-docket/sessions";
import { DetailScreen } from "./detail-screen";
import { type Listing, pageOfRows, type Row } from "./listing";
import { shortPath } from "./look";
import { act, onConfirm, onKey, rare, type Shell } from "./shell";
import { previewOf } from "./todo-card";
import { PROJECT_COLOR, markFor } from "./todo-style";

/** A line for the agent, one for each todo that it holds, and one for the step that it is at. */
function agentRows(shell: Shell, agent: AgentAtWork): Row[] {
  const { look } = shell;
  const { actor, name, project = "", branch = "", worktree, parentName, todos, plan } = agent;
  const age = shortAge(new Date(agent.activeAt).toISOString(), shell.backlog.reader().now);
  const origin = parentName && `started by ${label(parentName)}`;
  const caption = () => look.paint("muted", [origin, shortPath(worktree)].filter(Boolean).join(" · "));
  const text = [name, project, branch, plan?.active, ...todos.flatMap(({ id, title }) => [id, title])].join("\n");

  function row(key: string, draw: Row["draw"], todo: Todo | undefined = todos[0]): Row {
    const plain = { key: `${actor} ${key}`, text, draw, caption };
    if (!todo) return { ...plain, offers: () => [], preview: () => [look.paint("muted", "It holds no todo.")] };
    const view = () => shell.open(new DetailScreen(shell, todo.id));
    const offers = () => [onConfirm(shell, "Detail", view), rare(onKey("right", "Detail", view))];
    return { ...plain, offers, preview: previewOf(shell, todo.id) };
  }

  const place = look.dotted([
    look.paint(PROJECT_COLOR, label(project)),
    branch && look.paint("muted", `branch ${label(branch)}`),
  ]);
  const idleness = age === "now" ? "active now" : `idle ${age}`;
  const activity = actor === shell.session ? "this session" : idleness;
  const head = (width: number) =>
    look.spread(`${look.theme.bold(label(name))}  ${place}`, look.paint("dim", activity), width);
  const held = todos.map((todo) => row(todo.id, () => `  ${markFor(look, todo.status)} ${oneLine(todo.title)}`, todo));
  const progress = plan && `${look.paint("accent", `${plan.done}/${plan.total}`)} ${look.paint("muted", "steps")}`;
  const step = look.dotted([progress, oneLine(plan?.active ?? "")]);
  return [row("", head), ...held, ...(plan ? [row("plan", () => `    ${step}`)] : [])];
}

export const agentListing = (shell: Shell): Listing => ({
  empty: "No agent is running.",
  offers: [],
  load(request) {
    const { agents } = act(shell, TODO_ACTIONS.agents, {}).result;
    const busyFirst = agents.toSorted((a, b) => Number(b.todos.length > 0) - Number(a.todos.length > 0));
    const rows = busyFirst.flatMap((agent) => agentRows(shell, agent));
    return { ...pageOfRows(rows, request), summary: plural(agents.length, "live agent") };
  },
});
