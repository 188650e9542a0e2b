import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "./paths.js";

const load = (path) => import(pathToFileURL(join(ROOT, path)).href);

/**
 * Loads the built extension with pi's real components and theme, but no terminal and no session. It points this
 * process at the store in `dir`. For Node itself, as in a benchmark: jest cannot load pi's modules.
 */
export async function loadHeadless({ dir, cwd = "/", rows = 24 }) {
  process.env.TODO_DIR = resolve(dir);
  const tui = await load("node_modules/@earendil-works/pi-tui/dist/index.js");
  const agent = await load("node_modules/@earendil-works/pi-coding-agent/dist/modes/interactive/theme/theme.js");
  const { activate } = await load("dist/pi/extension.js");
  agent.initTheme("dark");

  const [commands, tools, starters] = [new Map(), new Map(), []];
  const inert = (members) => new Proxy(members, { get: (target, name) => target[name] ?? (() => []) });
  const pi = inert({
    on: (event, handler) => event === "session_start" && starters.push(handler),
    registerCommand: (name, command) => commands.set(name, command),
    registerTool: (tool) => tools.set(tool.name, tool),
  });
  const sessionManager = inert({ getSessionId: () => "headless" });
  const context = (ui) => ({ cwd, mode: "tui", hasUI: true, sessionManager, ui: inert(ui) });
  activate(pi, { tui, agent });
  for (const start of starters) await start({ reason: "startup" }, context({}));

  const screen = { terminal: { rows }, requestRender() {} };
  return {
    tui,
    theme: agent.theme,
    tools,
    terminal: screen.terminal,
    /** Runs `/todo`, and resolves to the panel: `render(width)`, `handleInput(bytes)` and `dispose()`. */
    openPanel: () =>
      new Promise((opened, reject) => {
        const custom = (create) =>
          new Promise((close) =>
            opened(Object.assign(create(screen, agent.theme, tui.getKeybindings(), close), { focused: true })),
          );
        commands.get("todo").handler("", context({ custom })).catch(reject);
      }),
  };
}
