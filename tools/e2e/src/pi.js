import { spawn } from "node:child_process";
import { piCommand } from "./sandbox.js";
import { textOf } from "./scripted-model.js";

function launch(options) {
  const { argv, env, cwd } = piCommand(options);
  const child = spawn(argv[0], argv.slice(1), { env, cwd });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  child.stdin.on("error", () => {}); // An early exit is reported through `closed`.
  child.on("error", (error) => (output.stderr += error.message));
  const closed = new Promise((resolve) => child.on("close", resolve));
  const finish = async (graceMs) => {
    child.stdin.end();
    const timer = setTimeout(() => child.kill("SIGKILL"), graceMs);
    const code = await closed;
    clearTimeout(timer);
    return { code, ...output };
  };
  return { child, output, closed, finish };
}

/** Runs pi to completion, for example with args ["-p", "hello"]. Resolves to { code, stdout, stderr }. */
export const runPi = (options) => launch(options).finish(options.timeoutMs ?? 60_000);

/** Starts pi in RPC mode and resolves once it answers. Takes piCommand's options and `timeoutMs`. */
export async function startPi({ timeoutMs = 60_000, ...options }) {
  const { child, output, closed, finish } = launch({ ...options, args: ["--mode", "rpc", ...(options.args ?? [])] });
  const events = [];
  const notifications = [];
  const dialogs = [];
  const errors = [];
  const widgets = new Map();
  const statuses = new Map();
  const answers = [];
  const listeners = new Set();
  const write = (record) => child.stdin.write(`${JSON.stringify(record)}\n`);
  const track = (map, key, value) => (value === undefined ? map.delete(key) : map.set(key, value));

  function onUiRequest(request) {
    if (request.method === "notify")
      notifications.push({ message: request.message, type: request.notifyType ?? "info" });
    else if (request.method === "setWidget") track(widgets, request.widgetKey, request.widgetLines);
    else if (request.method === "setStatus") track(statuses, request.statusKey, request.statusText);
    else if (["confirm", "select", "input", "editor"].includes(request.method)) {
      dialogs.push(request);
      const value = answers.shift();
      const answer =
        value === undefined ? { cancelled: true } : typeof value === "boolean" ? { confirmed: value } : { value };
      write({ type: "extension_ui_response", id: request.id, ...answer });
    }
  }

  let partial = "";
  child.stdout.on("data", (text) => {
    const lines = (partial + text).split("\n"); // Not readline: it also splits on U+2028.
    partial = lines.pop();
    for (const line of lines.filter(Boolean)) {
      let event;
      try {
        event = JSON.parse(line);
      } catch {
        errors.push((event = { type: "invalid_output", line }));
      }
      events.push(event);
      if (event.type === "extension_ui_request") onUiRequest(event);
      if (event.type === "extension_error") errors.push(event);
      for (const listener of listeners) listener(event);
    }
  });

  /** Resolves with the first matching event at or after index `from`. */
  function waitFor(matches, from = events.length) {
    const seen = events.slice(from).find(matches);
    if (seen) return Promise.resolve(seen);
    return new Promise((resolve, reject) => {
      const end = (settle, value) => {
        clearTimeout(timer);
        listeners.delete(listener);
        settle(value);
      };
      const fail = (why) => end(reject, new Error(`pi ${why}\n${output.stderr}`));
      const listener = (event) => matches(event) && end(resolve, event);
      const timer = setTimeout(fail, timeoutMs, `timed out waiting for ${matches}`);
      listeners.add(listener);
      closed.then((code) => fail(`exited with code ${code}`));
    });
  }

  let serial = 0;
  /** Sends any RPC command and resolves with its data. */
  async function send(type, fields) {
    const id = `request-${++serial}`;
    write({ ...fields, id, type });
    const response = await waitFor((event) => event.type === "response" && event.id === id);
    if (!response.success) throw new Error(`${type}: ${response.error}`);
    return response.data;
  }

  /** Sends a prompt or slash command, waits until pi settles, and returns what happened meanwhile. */
  async function prompt(message) {
    const [from, notified] = [events.length, notifications.length];
    const { disposition } = await send("prompt", { message });
    if (disposition !== "handled") await waitFor((event) => event.type === "agent_settled", from);
    const recent = events.slice(from);
    const messages = recent.filter((event) => event.type === "message_end").map((event) => event.message);
    return {
      disposition,
      events: recent,
      notifications: notifications.slice(notified),
      text: textOf(messages.findLast((item) => item.role === "assistant")?.content),
      toolResults: messages
        .filter((item) => item.role === "toolResult")
        .map((item) => ({ ...item, text: textOf(item.content) })),
    };
  }

  /** Like prompt, but fails if no extension took the command. */
  async function command(line) {
    const result = await prompt(line);
    if (result.disposition !== "handled") throw new Error(`${line} went to the model: no such extension command`);
    return result;
  }

  await send("get_state").catch(async (error) => {
    await finish(0);
    throw error;
  });
  return {
    pid: child.pid,
    events,
    notifications,
    dialogs,
    errors,
    widgets,
    statuses,
    send,
    prompt,
    command,
    waitFor,
    /** Queues dialog answers: a boolean for confirm, a string otherwise. Unanswered dialogs are cancelled. */
    answer: (...values) => void answers.push(...values),
    stderr: () => output.stderr,
    stop: () => finish(5_000),
    /** Ends pi with no chance to clean up. */
    kill() {
      child.kill("SIGKILL");
      return closed;
    },
  };
}
