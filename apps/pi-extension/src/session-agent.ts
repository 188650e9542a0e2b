import { Agent } from "@pi-docket/sessions";
import type { Extension } from "./extension";

const AGENTS = Symbol.for("pi-docket.agents");

/** Every way of starting a subagent passes the environment on, in this process or another. */
const PARENT_VARIABLE = "DOCKET_PARENT_SESSION";

/** By session. A reload loads the extension anew, and must not let go of the session's claims meanwhile. */
function agentsInProcess(): Map<string, Agent> {
  const shared = globalThis as { [AGENTS]?: Map<string, Agent> };
  shared[AGENTS] ??= new Map();
  return shared[AGENTS];
}

/** Makes the session a live agent for as long as it lasts. Returns a function that gives the agent, once it has joined. */
export function installAgent(extension: Extension): () => Agent | undefined {
  const { pi } = extension;
  const agents = agentsInProcess();
  let agent: Agent | undefined;

  extension.onStart((_, ctx) => {
    const actor = ctx.sessionManager.getSessionId();
    const parent = process.env[PARENT_VARIABLE] || undefined;
    // Only a session with a UI has a widget to show its subagents in.
    if (ctx.hasUI && !agents.has(parent ?? "")) process.env[PARENT_VARIABLE] = actor;
    agent = agents.get(actor) ?? Agent.join({ kind: "pi", actor, cwd: ctx.cwd, parent });
    agents.set(actor, agent);
    return undefined;
  });

  const markActive = () => agent?.markActive();
  pi.on("turn_start", markActive);
  pi.on("message_update", markActive);
  pi.on("tool_execution_update", markActive);
  pi.on("turn_end", markActive);

  pi.on("session_shutdown", async ({ reason }, ctx) => {
    if (reason === "reload") return;
    const actor = ctx.sessionManager.getSessionId();
    agents.delete(actor);
    if (process.env[PARENT_VARIABLE] === actor) process.env[PARENT_VARIABLE] = agent?.parent ?? "";
    await extension.guarded(ctx, () => agent?.leave());
    agent = undefined;
  });

  return () => agent;
}
