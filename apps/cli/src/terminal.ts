import { fstatSync } from "node:fs";
import type { Terminal } from "@pi-docket/commands";

/** Asking Node for a stream loads modules that most runs never need, so the cheap test comes first. */
const isTerminal = (fd: 0 | 1 | 2) =>
  fstatSync(fd).isCharacterDevice() && process[(["stdin", "stdout", "stderr"] as const)[fd]].isTTY;

export function print(fd: 1 | 2, text: string): void {
  if (!text) return;
  const stream = fd === 1 ? process.stdout : process.stderr;
  stream.on("error", (error: NodeJS.ErrnoException) => {
    // A reader such as `head` may leave early.
    if (error.code === "EPIPE") return;
    if (fd === 1) print(2, `docket: Could not write the output: ${error.message}`);
    process.exitCode = 1;
  });
  stream.write(`${text}\n`);
}

async function readInput(maxBytes = Infinity): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if ((size += chunk.length) > maxBytes) break;
  }
  return Buffer.concat(chunks);
}

/** What this process's standard streams and environment allow. */
export function processTerminal(): Terminal {
  const { PI_SESSION_ID, NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isShown = isTerminal(1);
  // A model's shell may have a terminal too, but no person behind it.
  const hasPerson = () => !PI_SESSION_ID && isTerminal(0) && isTerminal(2);
  return {
    program: "docket",
    cwd: process.cwd(),
    actor: PI_SESSION_ID || undefined,
    columns: (isShown && process.stdout.columns) || undefined,
    colors: !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : isShown && TERM !== "dumb"),
    get confirm() {
      return hasPerson()
        ? async (title: string, body: string) => (await import("./dialogs")).confirm(title, body)
        : undefined;
    },
    get edit() {
      return hasPerson() ? async (_: string, text: string) => (await import("./dialogs")).edit(text) : undefined;
    },
    readInput,
    progress: (text) => print(2, text),
  };
}
