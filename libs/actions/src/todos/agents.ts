import { label, oneLine, pathText, plural } from "@pi-docket/domain";
import { type AgentAtWork, agentsInScope } from "@pi-docket/sessions";
import * as Type from "@sinclair/typebox";
import { defineAction, type Format } from "../action";
import { FILTERS } from "./parameters";

function planText({ plan }: AgentAtWork): string {
  if (!plan) return "";
  return `${plan.done}/${plan.total} done${plan.active ? `, at ${oneLine(plan.active, 200)}` : ""}`;
}

function agentText(agent: AgentAtWork, format: Format): string {
  const todos = agent.todos.map(({ id, title }) => `${label(id)} ${oneLine(title, 200)}`);
  const rows: [name: string, value: string][] = [
    ["project", label(agent.project ?? "")],
    ["branch", pathText(agent.branch ?? "")],
    ["worktree", pathText(agent.worktree)],
    ["started by", label(agent.parentName ?? "")],
    ...(todos.length > 0 ? todos : ["nothing"]).map((todo): [string, string] => ["holds", todo]),
    ["plan", planText(agent)],
  ];
  return `${label(agent.name)}\n${format.pairs(rows.filter(([, value]) => value))}`;
}

/** Every key is there, with `null` for what an agent does not have. */
const agentJson = ({ name, project, branch, worktree, todos, plan }: AgentAtWork) => ({
  name,
  project: project ?? null,
  branch: branch ?? null,
  worktree,
  todos,
  plan: plan ? { done: plan.done, total: plan.total, active: plan.active ?? null } : null,
});

export const agents = defineAction({
  name: "agents",
  summary: "List the live agents, with what each holds and how far it is",
  input: Type.Object({ global: FILTERS.global }),
  run: ({ backlog }, reach) => agentsInScope(backlog.context(), reach),
  text({ agents: live, elsewhere }, { format }) {
    const others = elsewhere > 0 ? [`${plural(elsewhere, "agent")} in other repositories: ${format.widen}`] : [];
    return [...live.map((agent) => agentText(agent, format)), ...others].join("\n\n") || "No agent is running.";
  },
  json: ({ agents: live }) => ({ agents: live.map(agentJson) }),
});
