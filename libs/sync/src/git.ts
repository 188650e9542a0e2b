// Runs the system's git. It cannot prompt, it has a deadline, and nothing that it starts outlives this process.
import type { ChildProcess } from "node:child_process";
import { TodoError } from "@pi-docket/domain";

const SILENCE_MS = 20_000;
const GRACE_MS = 500;
const MAX_MESSAGE = 4000;
const HAS_PROCESS_GROUPS = process.platform !== "win32";

/** Runs git, and ends its whole process group if descriptor 3 closes first, as it does when this process dies. */
const WATCHED = '(read _ <&3; kill 0) >/dev/null 2>&1 & git "$@" 3<&-; code=$?; kill $!; wait; exit $code';

/** What a git hook or alias leaves in the environment to point git at the person's own repository. */
const CHECKOUT_VARIABLES =
  /^GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|NAMESPACE|QUARANTINE_PATH|\w*OBJECT_DIRECTOR\w+|(GRAFT|SHALLOW)_FILE)$/;

/** These override the person's settings. */
const SETTINGS = [
  "core.hooksPath=/dev/null",
  "gc.auto=0",
  "maintenance.auto=false",
  "protocol.ext.allow=never",
  "fastimport.unpackLimit=0",
  "init.defaultRefFormat=files",
  // The person's are meant for their code, and a remote that takes none refuses the push.
  "push.pushOption=",
];

export interface GitOptions {
  signal?: AbortSignal;
  /** Whether nobody is watching, so that not even a sign-in window may open. */
  background?: boolean;
  /** How long a remote may say nothing before it is given up. */
  silenceMs?: number;
}

export interface GitCall extends GitOptions {
  input?: Buffer | string;
  /** Whether it talks to a remote. Such a call takes no input. */
  isRemote?: boolean;
}

export interface GitResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

/** Loaded at its first use, since the library is one file and most programs never sync. */
export const childProcesses = () => process.getBuiltinModule("node:child_process");

function environment(background = false): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !CHECKOUT_VARIABLES.test(name));
  const noWindows = background && { GIT_ASKPASS: "", SSH_ASKPASS_REQUIRE: "never", GCM_INTERACTIVE: "never" };
  return { ...Object.fromEntries(inherited), LC_ALL: "C", GIT_TERMINAL_PROMPT: "0", ...noWindows };
}

/** A remote call gets a session of its own. With no terminal there, ssh cannot ask for a passphrase either. */
function start(args: string[], { isRemote, background }: GitCall): ChildProcess {
  const { spawn } = childProcesses();
  const options = { env: environment(background), windowsHide: true };
  if (!isRemote || !HAS_PROCESS_GROUPS) return spawn("git", args, options);
  const stdio = ["ignore", "pipe", "pipe", "pipe"] as const;
  return spawn("/bin/sh", ["-c", WATCHED, "docket-sync", ...args], { ...options, detached: true, stdio: [...stdio] });
}

function signalAll(child: ChildProcess, signal: NodeJS.Signals): void {
  try {
    process.kill(-(child.pid as number), signal);
  } catch {
    child.kill(signal);
  }
}

const noGit = () => new TodoError("SYNC", "Sync needs git, which is not installed or not on the PATH.");

/** Rejects only when git cannot start, or is stopped. */
export function runGit(gitDir: string, args: readonly string[], call: GitCall = {}): Promise<GitResult> {
  const { signal, silenceMs = SILENCE_MS } = call;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const child = start([`--git-dir=${gitDir}`, ...SETTINGS.flatMap((setting) => ["-c", setting]), ...args], call);
    const stdout: Buffer[] = [];
    let stderr = "";
    let stopped: Error | undefined;
    let grace: NodeJS.Timeout | undefined;

    /** Asks first, so that git can remove its lock files. */
    function stop(reason: Error): void {
      if (stopped) return;
      stopped = reason;
      signalAll(child, "SIGTERM");
      grace = setTimeout(finish, GRACE_MS);
    }
    const onAbort = () => stop(signal?.reason as Error);
    const onSilence = () =>
      stop(
        new TodoError(
          "SYNC",
          `There was no answer for ${silenceMs / 1000} s. The remote may be down, or a credential helper may be waiting for a sign-in.`,
        ),
      );
    const silence = call.isRemote ? setTimeout(onSilence, silenceMs) : undefined;

    function finish(code?: number | null): void {
      clearTimeout(silence);
      clearTimeout(grace);
      signal?.removeEventListener("abort", onAbort);
      child.off("close", finish);
      for (const stream of child.stdio) stream?.destroy();
      if (stopped && child.pid) signalAll(child, "SIGKILL");
      const failure = stopped ?? (code === 127 ? noGit() : undefined);
      if (failure) reject(failure);
      else resolve({ ok: code === 0, stdout: Buffer.concat(stdout), stderr });
    }

    signal?.addEventListener("abort", onAbort);
    child.on("close", finish);
    child.on("error", (error: NodeJS.ErrnoException) => {
      stopped = error.code === "ENOENT" ? noGit() : error;
      finish();
    });
    child.stdout?.on("data", (chunk: Buffer) => stdout.push(chunk));
    child.stderr?.on("data", (chunk: Buffer) => {
      stderr = (stderr + chunk.toString()).slice(-MAX_MESSAGE);
      silence?.refresh();
    });
    // If git stops reading, its exit code says why.
    child.stdin?.on("error", () => undefined).end(call.input);
  });
}
