// Each client, and the settings that leave it with nothing to talk to but the scripted model at `url`.
// Each command allows the one tool that the model will call.
import { geminiStream, responsesStream } from "./apis.js";

const KEY = "dummy";
const switchedOn = (...names) => Object.fromEntries(names.map((name) => [name, "1"]));

const claudeCode = {
  name: "Claude Code",
  package: "@anthropic-ai/claude-code",
  env: (url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: KEY,
    ...switchedOn(
      "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
      "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
      "DISABLE_AUTOUPDATER",
      "DISABLE_TELEMETRY",
      "DISABLE_ERROR_REPORTING",
    ),
  }),
  files: (_, hook) => ({ ".claude/settings.json": JSON.stringify({ ...hook }) }),
  takesHook: true,
  command: "claude -p hi --allowedTools mcp__docket__todo",
};

const codex = {
  name: "Codex",
  package: "@openai/codex",
  otherApi: responsesStream,
  env: () => ({ SCRIPTED_KEY: KEY }),
  files: (url) => ({
    ".codex/config.toml": `
model = "script"
model_provider = "scripted"
chatgpt_base_url = "${url}"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { plugins = false, apps = false }
model_providers.scripted = { name = "scripted", base_url = "${url}/v1", wire_api = "responses", env_key = "SCRIPTED_KEY" }
`,
  }),
  command: `codex exec -c 'mcp_servers.docket.tools.todo.approval_mode="approve"' hi`,
};

const gemini = {
  name: "Gemini CLI",
  package: "@google/gemini-cli",
  otherApi: geminiStream,
  env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY }),
  files: (_, hook) => ({
    ".gemini/settings.json": JSON.stringify({
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      tools: { useRipgrep: false },
      security: { auth: { selectedType: "gemini-api-key" } },
      ...hook,
    }),
  }),
  takesHook: true,
  asksForTrust: /not running in a trusted directory/,
  command: "gemini --model script -p hi --allowed-tools mcp_docket_todo",
};

const opencode = {
  name: "opencode",
  package: "opencode-ai",
  env: () => ({
    npm_config_offline: "true",
    ...switchedOn(
      ...["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"].map((name) => `OPENCODE_DISABLE_${name}`),
    ),
  }),
  files: (url) => ({
    ".config/opencode/opencode.json": JSON.stringify({
      model: "scripted/script",
      enabled_providers: ["scripted"],
      provider: {
        scripted: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: `${url}/v1`, apiKey: KEY },
          models: { script: {} },
        },
      },
    }),
  }),
  command: "opencode run hi",
};

export const CLIENTS = { claude: claudeCode, codex, gemini, opencode };
