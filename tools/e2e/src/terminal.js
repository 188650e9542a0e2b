import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { onCleanUp, scratch } from "./cleanup.js";
import { piCommand } from "./sandbox.js";

const TMUX_CONFIG = `
set -g status off
set -g remain-on-exit on
set -g default-terminal tmux-256color
set -s escape-time 0
set -s extended-keys on
`;

/** Longer than a program waits to tell Escape from the start of a key's sequence. */
const ESCAPE_PAUSE_MS = 80;

const holds = (screen, expected) =>
  typeof expected === "function"
    ? expected(screen)
    : expected instanceof RegExp
      ? expected.test(screen)
      : screen.includes(expected);

/** Runs a command on a tmux server of its own, until the clean-up. The command gets no variables but `env`. */
export function openTerminal({ argv, env = {}, cwd = "/", columns = 80, rows = 24, timeoutMs = 30_000 }) {
  const dir = scratch();
  const config = join(dir, "tmux.conf");
  writeFileSync(config, TMUX_CONFIG);
  const tmux = (...args) =>
    execFileSync("tmux", ["-u", "-S", join(dir, "socket"), "-f", config, ...args.map(String)], {
      encoding: "utf8",
      env: { PATH: process.env.PATH, LANG: "C.UTF-8" },
    });
  const variables = Object.entries({ TERM: "xterm-256color", COLORTERM: "truecolor", ...env });
  const command = ["env", "-i", ...variables.map((pair) => pair.join("=")), ...argv];
  tmux("new-session", "-d", "-x", columns, "-y", rows, "-c", cwd, "--", ...command);
  const paneValue = (name) => tmux("display-message", "-p", `#{${name}}`).trim();
  const isRunning = () => paneValue("pane_dead") === "0";
  onCleanUp(async () => {
    // A program that is only hung up on writes its last files while its folder is being removed.
    if (isRunning()) process.kill(-Number(paneValue("pane_pid")), "SIGKILL");
    while (isRunning()) await sleep(10);
    tmux("kill-server");
  });

  /** What is on screen: with `colors` as escape codes, and with `history` also what has scrolled off. */
  const screen = ({ colors, history } = {}) =>
    tmux("capture-pane", "-p", ...(colors ? ["-e", "-N"] : []), ...(history ? ["-S", "-"] : []));
  /** Sends text byte for byte. */
  const type = (text) => void tmux("send-keys", "-H", ...Buffer.from(text).toString("hex").match(/../g));

  /** Resolves with the screen once it has the string, matches the pattern or satisfies the function. */
  async function waitFor(expected, what = expected) {
    for (const deadline = Date.now() + timeoutMs; ; await sleep(25)) {
      const shown = screen();
      if (holds(shown, expected)) return shown;
      if (Date.now() > deadline) throw new Error(`The terminal never showed ${what}:\n${shown}`);
    }
  }

  /** Presses keys by their tmux names: "Enter", "Escape", "Down", "BTab", "C-o", "M-t". */
  async function press(...keys) {
    for (const key of keys) {
      tmux("send-keys", key);
      if (key === "Escape") await sleep(ESCAPE_PAUSE_MS);
    }
  }

  /** Sends a mouse report, without its last letter, for the first cell of `text`. Columns are counted in characters. */
  async function pointAt(text, button) {
    const lines = (await waitFor(text)).split("\n");
    const row = lines.findLastIndex((line) => line.includes(text));
    return `\x1b[<${button};${lines[row].indexOf(text) + 1};${row + 1}`;
  }

  return {
    screen,
    type,
    press,
    waitFor,
    waitForNo: (unwanted) => waitFor((shown) => !holds(shown, unwanted), `a screen without ${unwanted}`),
    /** Types a line, waits for its echo and presses Enter. */
    async submit(line) {
      type(line);
      await waitFor(line.slice(-20));
      await press("Enter");
    },
    /** Clicks the lowest place where `text` is shown. */
    async click(text) {
      const report = await pointAt(text, 0);
      type(`${report}M${report}m`);
    },
    /** Turns the wheel one notch, "up" or "down", over `text`. */
    wheel: async (text, direction) => type(`${await pointAt(text, direction === "up" ? 64 : 65)}M`),
    resize: (width, height) => void tmux("resize-window", "-x", width, "-y", height),
    isRunning,
  };
}

/** Starts interactive pi, in "fullscreen" or "regular" mode, and resolves once its extensions have started. */
export async function openPi({ mode = "fullscreen", columns, rows, timeoutMs, args = [], ...options }) {
  const command = piCommand({ ...options, args: ["--tui-mode", mode, ...args] });
  const terminal = openTerminal({ ...command, columns, rows, timeoutMs });
  await terminal.waitFor("[Extensions]");
  return terminal;
}
