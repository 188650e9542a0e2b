import { realpathSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { isObject, shortHash } from "@pi-docket/domain";
import { JsonDocument, type Store } from "@pi-docket/storage";

interface Machine {
  name: string;
  /** Where the store was when it got the name. */
  home: string;
}

function newName(): string {
  const user = process.env.USER ?? process.env.USERNAME;
  const host = hostname().split(".")[0]?.slice(0, 24);
  return `${user ? `${user}@` : ""}${host}-${Math.random().toString(36).slice(2, 8)}`;
}

/** What other machines call this store, such as `ann@laptop-k3f9x2`. A copy of the store gets a name of its own. */
export function machineName({ dir }: Store): string {
  const file = new JsonDocument<Machine>(join(dir, "machine.json"), {
    guard: (value): value is Machine => isObject(value) && typeof value.name === "string",
    initial: () => ({ name: "", home: "" }),
    isDisposable: true,
  });
  const home = shortHash(`${realpathSync(dir)} ${statSync(dir).ino}`);
  const saved = file.read();
  return saved.home === home ? saved.name : file.update((data) => Object.assign(data, { name: newName(), home })).name;
}
