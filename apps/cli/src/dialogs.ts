import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { TodoError } from "@pi-docket/domain";
import { decodeText } from "@pi-docket/storage";

export function confirm(title: string, body: string): Promise<boolean> {
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    lines.on("close", () => resolve(false));
    process.stderr.write(`${body}\n`);
    lines.question(`${title} [y/N] `, (answer) => {
      resolve(/^y(es)?$/i.test(answer.trim()));
      lines.close();
    });
  });
}

/** Opens the person's editor. Gives nothing when the editor exits with a failure, as vim's `:cq` does. */
export function edit(text: string): string | undefined {
  const editor = process.env.VISUAL || process.env.EDITOR || (process.platform === "win32" ? "notepad" : "vi");
  const dir = mkdtempSync(join(tmpdir(), "docket-"));
  try {
    const file = join(dir, "notes.md");
    writeFileSync(file, text && `${text}\n`);
    const { status } = spawnSync(`${editor} "${file}"`, { shell: true, stdio: "inherit" });
    if (status === 127)
      throw new TodoError("IO", `Could not run the editor ${editor}. Set EDITOR to one that is installed.`);
    return status === 0 ? decodeText(readFileSync(file), "The edited text").replaceAll("\r\n", "\n") : undefined;
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
