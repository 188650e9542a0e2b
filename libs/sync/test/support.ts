import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { openBacklog } from "@pi-docket/backlog";
import { bareRemote, git, objectsIn, repository, scratch } from "@pi-docket/e2e";
import { claimEverywhere, initSync, previewShare, share, sync, syncStatus } from "../src";
import { pathFor } from "../src/format";

const outer = { ...process.env };

// Git must see none of the settings of whoever runs the tests.
beforeEach(() => {
  for (const name of Object.keys(process.env)) if (name !== "PATH") Reflect.deleteProperty(process.env, name);
  Object.assign(process.env, { PATH: outer.PATH, HOME: scratch(), GIT_CONFIG_NOSYSTEM: "1" });
});

export const gitSetting = (key, value) =>
  git("/", "config", "--file", join(process.env.HOME, ".gitconfig"), key, value);

let time = Date.parse("2027-01-04T12:00:00Z");
export const pass = (milliseconds) => (time += milliseconds);

/** A store, whose clock is `skew` ahead of the others'. */
export function machine({ skew = 0, dir = scratch(), ...options } = {}) {
  const backlog = openBacklog({ dir, clock: () => new Date(pass(10) + skew), ...options });
  const context = backlog.context();
  const stored = () => context.store.read(({ live, archive }) => [...live.all(), ...archive.all()]);
  const todos = () => stored().sort((a, b) => (a.id < b.id ? -1 : 1));
  const path = join(dir, "todo.json");
  return {
    ...backlog,
    dir,
    context,
    todos,
    titles: () =>
      todos()
        .map(({ title }) => title)
        .sort(),
    as: (actor) => machine({ ...options, skew, dir, actor }),
    init: (url, branch?) => initSync(context, { url, branch }),
    share: async (url?) => share(context, previewShare(context, { url })),
    trySync: (syncOptions?) => sync(context, syncOptions),
    async sync() {
      const synced = await sync(context);
      expect(synced.remotes.flatMap(({ error }) => error ?? [])).toEqual([]);
      return synced;
    },
    status: async () => (await syncStatus(context)).remotes[0],
    claimNext: () =>
      claimEverywhere(context, {
        make: () => backlog.next(),
        claimed: (todo) => (todo ? [todo] : []),
        isRepeatable: true,
      }),
    claim: (id) => claimEverywhere(context, { make: () => backlog.start(id), claimed: (todo) => [todo] }),
    destroy(id) {
      backlog.cancel(id);
      backlog.prune({ all: true });
      const preview = backlog.previewHardPrune({ all: true });
      return backlog.hardPrune({ ...preview, todos: preview.todos.filter((todo) => todo.id === id) });
    },
    editByHand(edit) {
      const document = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : { version: 3, todos: [] };
      edit(document);
      writeFileSync(path, JSON.stringify(document));
    },
    mirrors: () =>
      readdirSync(join(dir, "sync"))
        .map((name) => join(dir, "sync", name, "git"))
        .filter(existsSync),
    mirrorText() {
      return this.mirrors().map(objectsIn).join("");
    },
  };
}

export async function syncAll(...machines) {
  for (const one of machines) await one.sync();
}

/** Two machines on one remote, with a todo that both have. */
export async function pair({ url = bareRemote(), skew = 0 } = {}) {
  const x = machine();
  const y = machine({ skew });
  const { id } = x.add({ title: "Renew the domain", tags: ["ops"] });
  await x.init(url);
  await y.init(url);
  return { x, y, id, remote: url };
}

/** Someone with a checkout of `origin` in a folder called `name`. */
export const teammate = (origin, name, options = {}) =>
  machine({ cwd: repository(join(scratch(), name), { origin }), ...options });

/** Commits to the branch as a person with git could. Each edit turns a file's text into its new text. */
export function editBranch(remote, edits) {
  const clone = scratch();
  git(clone, "clone", "--branch=docket", remote, ".");
  for (const [name, edit] of Object.entries(edits)) {
    const path = join(clone, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, edit(existsSync(path) ? readFileSync(path, "utf8") : ""));
  }
  git(clone, "add", "--all");
  git(clone, "commit", "-m", "By hand");
  git(clone, "push");
}

export const withLine = (record) => ({ [pathFor(record.id)]: (text) => `${text}${JSON.stringify(record)}\n` });
export const withFields = (id, fields) => ({
  [pathFor(id)]: (text) =>
    text.replace(/^.+$/gm, (line) =>
      JSON.parse(line).id === id ? JSON.stringify({ ...JSON.parse(line), ...fields }) : line,
    ),
});
