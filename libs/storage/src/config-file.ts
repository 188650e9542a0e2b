import { join } from "node:path";
import { type Config, explain, isObject, resolveConfig, TodoError } from "@pi-docket/domain";
import { decodeText, parseJson } from "./decode";
import { isIoError, readFile, stampOf, writeDurably } from "./files";

/** While `error` is set, `config` holds the defaults. */
export interface ConfigState {
  config: Config;
  error?: TodoError;
}

/** `todo.config.json`. Docket writes it only when a person changes a setting. */
export class ConfigFile {
  readonly path: string;
  private cached?: ConfigState & { stamp?: string };

  constructor(dir: string) {
    this.path = join(dir, "todo.config.json");
  }

  read(): ConfigState {
    let stamp = "";
    try {
      stamp = stampOf(this.path);
      if (this.cached?.stamp !== stamp)
        this.cached = { stamp, config: resolveConfig(stamp ? this.saved() : undefined) };
    } catch (error) {
      // A failure to read can pass with no change to the file.
      this.cached = { stamp: isIoError(error) ? undefined : stamp, config: resolveConfig(), error: this.blame(error) };
    }
    return this.cached;
  }

  /** Needs the lock. Writes only settings that are valid as a whole, so it can also mend the one that is wrong. */
  update(change: (saved: Record<string, unknown>) => Record<string, unknown>): Config {
    const saved = this.blaming(() => this.saved()) ?? {};
    const next = isObject(saved) ? change(saved) : saved;
    const config = this.blaming(() => resolveConfig(next));
    this.cached = { config, stamp: writeDurably(this.path, `${JSON.stringify(next, null, 2)}\n`) };
    return config;
  }

  private saved(): unknown {
    const file = readFile(this.path);
    return file && parseJson(decodeText(file.bytes, "It"));
  }

  private blaming<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw this.blame(error);
    }
  }

  private blame(error: unknown): TodoError {
    const cause = error instanceof SyntaxError ? `It is not JSON: ${error.message}.` : explain(error);
    return new TodoError("CONFIG", `${this.path} cannot be used. ${cause}`);
  }
}
