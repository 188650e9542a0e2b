import { join } from "node:path";
import { type Config, explain, isObject, resolveConfig, TodoError } from "@pi-docket/domain";
import { isIoError, stampOf } from "./files";
import { JsonDocument } from "./json-document";

type Saved = Record<string, unknown>;

/** While `error` is set, `config` holds the defaults. */
export interface ConfigState {
  config: Config;
  error?: TodoError;
}

/** armory-todo resets a config that lacks one of these sections. It fills in an empty one, as Docket does. */
const withArmorySections = (saved: Saved): Saved => ({
  ...saved,
  prune: saved.prune ?? {},
  health: saved.health ?? {},
});

/** `todo.config.json`. Docket writes it only when a person changes a setting. */
export class ConfigFile {
  readonly path: string;
  private readonly document: JsonDocument<Saved>;
  private cached?: ConfigState & { stamp?: string };

  constructor(dir: string) {
    this.path = join(dir, "todo.config.json");
    this.document = new JsonDocument(this.path, { guard: isObject, form: "an object", initial: () => ({}) });
  }

  read(): ConfigState {
    let stamp = "";
    try {
      stamp = stampOf(this.path);
      if (this.cached?.stamp !== stamp) this.cached = { stamp, config: resolveConfig(this.document.read()) };
    } catch (error) {
      // A failure to read can pass with no change to the file.
      this.cached = { stamp: isIoError(error) ? undefined : stamp, config: resolveConfig(), error: this.blame(error) };
    }
    return this.cached;
  }

  /** Needs the lock. Writes only settings that are valid as a whole, so it can also mend the one that is wrong. */
  update(change: (saved: Saved) => Saved): Config {
    const next = change(this.blaming(() => this.document.read()));
    const config = this.blaming(() => resolveConfig(next));
    this.document.write(withArmorySections(next));
    return config;
  }

  private blaming<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw this.blame(error);
    }
  }

  private blame(error: unknown): TodoError {
    const cause = explain(error);
    const sentence = cause.startsWith(this.path) ? `It${cause.slice(this.path.length)}` : cause;
    return new TodoError("CONFIG", `${this.path} cannot be used. ${sentence}`);
  }
}
