import { fstatSync, writeSync } from "node:fs";
import type { Terminal } from "@pi-docket/commands";
import { explain, TodoError } from "@pi-docket/domain";
import { sleep } from "@pi-docket/storage";

const STREAMS = ["stdin", "stdout", "stderr"] as const;

/** Asking Node for a stream loads modules that most runs never need, so the cheap test comes first. */
const isTerminal = (fd: 0 | 1 | 2) => fstatSync(fd).isCharacterDevice() && process[STREAMS[fd]].isTTY;

/** Writes straight to a file or pipe, for the same reason. A terminal needs the stream, which knows its encoding. */
export function print(fd: 1 | 2, text: string): void {
  if (!text) return;
  if (isTerminal(fd)) {
    process[STREAMS[fd]].write(`${text}\n`);
    return;
  }
  let rest = Buffer.from(`${text}\n`);
  while (rest.length) {
    try {
      rest = rest.subarray(writeSync(fd, rest));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // A reader may be slow, or leave early as `head` does.
      if (code === "EPIPE" || code === "EOF") return;
      if (code === "EAGAIN") sleep(1);
      else throw new TodoError("IO", `Could not write the output: ${explain(error)}`);
    }
  }
}

async function readInput(maxBytes = Infinity): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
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
    isAgent: Boolean(PI_SESSION_ID),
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
