import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { blankTodo } from "@pi-docket/domain";
import { scratch } from "@pi-docket/e2e";
import { Folder } from "../src/folder";
import { Store } from "../src/store";

export const AT = "2027-01-01T12:00:00.000Z";
export const todo = (id, fields?) => ({ ...blankTodo(id, AT), title: `Title of ${id}`, ...fields });
export const project = (name, maxOpen = null) => ({ name, maxOpen, createdAt: AT, updatedAt: AT });
export const idsOf = (todos) => todos.map(({ id }) => id);

/** A store with a cache of its own, as another process would have, and short ways to use it. */
export function open(dir = scratch(), legacyPath?, clock = () => new Date(AT)) {
  const store = new Store(new Folder(dir, legacyPath));
  const change = (decide) => store.transact({ actor: "tester", op: "change" }, clock, decide);
  const move = (from, to, ids) =>
    change((tx) => {
      for (const id of ids) {
        tx[to].put(tx[from].get(id));
        tx[from].remove(id);
      }
    });
  const path = (name) => join(dir, name);
  const text = (name = "todo.json") => readFileSync(path(name), "utf8");
  return {
    dir,
    store,
    path,
    text,
    change,
    write: (name, content) => writeFileSync(path(name), content),
    /** Makes a file look as if its writer finished an hour ago. */
    age: (name) => utimesSync(path(name), new Date(), new Date(Date.now() - 3_600_000)),
    /** Edits a file's JSON in place, as an editor does. */
    edit(change, name = "todo.json") {
      const document = JSON.parse(text(name));
      change(document);
      writeFileSync(path(name), JSON.stringify(document));
    },
    put: (...todos) => change((tx) => todos.map((one) => tx.live.put(typeof one === "string" ? todo(one) : one))),
    archive: (...ids) => move("live", "archive", ids),
    restore: (...ids) => move("archive", "live", ids),
    destroy: (...ids) =>
      change((tx) => {
        for (const id of ids) tx.destroy(id);
        return tx;
      }).unclean,
    live: () => store.read(({ live }) => live.all()),
    archived: () => store.read(({ archive }) => archive.all()),
    notices: () => store.takeNotices().map((notice) => notice.text),
  };
}
