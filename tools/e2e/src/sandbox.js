import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { scratch } from "./cleanup.js";
import { PI, ROOT } from "./paths.js";

/** Makes a scratch home, agent dir and project dir whose only model is the scripted one. */
export function createSandbox({ model, api = "openai-completions", compat, packages = [], settings }) {
  const root = scratch();
  const [home, agentDir, cwd, tmp] = ["home", "agent", "project", "tmp"].map((name) => join(root, name));
  for (const dir of [home, agentDir, cwd, tmp]) mkdirSync(dir);
  const write = (name, value) => writeFileSync(join(agentDir, name), JSON.stringify(value, null, 2));
  const baseUrl = api === "anthropic-messages" ? model.url : `${model.url}/v1`;
  write("models.json", {
    providers: {
      scripted: { baseUrl, api, apiKey: "unused", models: [{ id: "script", contextWindow: 200_000, compat }] },
    },
  });
  write("settings.json", {
    defaultProvider: "scripted",
    defaultModel: "script",
    enableAnalytics: false,
    cacheWarming: "off",
    packages,
    ...settings,
  });
  return { root, home, agentDir, cwd, tmp, store: join(agentDir, "todo") };
}

/** The argv, environment and cwd of an offline pi with Docket loaded. Only PATH is inherited, so no credentials are. */
export function piCommand({ sandbox, extensions = [ROOT], args = [], env, cwd = sandbox.cwd }) {
  return {
    argv: [
      process.execPath,
      PI,
      "--offline",
      "--model",
      "scripted/script",
      ...extensions.flatMap((path) => ["-e", path]),
      ...args,
    ],
    cwd,
    env: {
      PATH: `${dirname(process.execPath)}${delimiter}${process.env.PATH}`,
      HOME: sandbox.home,
      TMPDIR: sandbox.tmp,
      LANG: "C.UTF-8",
      PI_CODING_AGENT_DIR: sandbox.agentDir,
      PI_OFFLINE: "1",
      PI_SKIP_VERSION_CHECK: "1",
      PI_TELEMETRY: "0",
      ...env,
    },
  };
}
