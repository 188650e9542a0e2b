import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, scratch } from "@pi-docket/e2e";
import { EVERYDAY, usedStore, verbTrials } from "./cli.js";
import { count, medians, node, printTable, run, timed } from "./measure.js";

/** Where docs/performance.md has the reader install the peers that come from npm. */
export function peerPath(name) {
  const path = join(ROOT, ".cache/peers/node_modules", name);
  return existsSync(path) ? path : undefined;
}

const isDone = ({ status }) => status === "done";

const uuidOf = (id) =>
  createHash("md5")
    .update(id)
    .digest("hex")
    .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
const compact = (time) => time?.replace(/[-:]|\.\d+/g, "");

const asTask = (todo) => ({
  uuid: uuidOf(todo.id),
  description: todo.title,
  project: todo.project,
  status: isDone(todo) ? "completed" : "pending",
  priority: { low: "L", med: "M" }[todo.priority] ?? "H",
  tags: todo.tags.filter((tag) => /^\w+$/.test(tag)),
  entry: compact(todo.createdAt),
  due: compact(todo.due),
  depends: todo.blockedBy?.map(uuidOf),
  annotations: todo.notes ? [{ entry: compact(todo.createdAt), description: todo.notes }] : undefined,
});

function taskwarrior(todos) {
  if (spawnSync("task", ["--version"]).status !== 0) return undefined;
  const dir = scratch();
  writeFileSync(join(dir, "rc"), "confirmation=off\nverbose=nothing\n");
  const task = (args, input) =>
    run("task", args, { env: { HOME: dir, TASKDATA: dir, TASKRC: join(dir, "rc"), LANG: "C.UTF-8" }, input });
  task(["import", "-"], JSON.stringify(todos.map(asTask)));
  return {
    list: () => task(["next", "limit:20"]),
    show: () => task(["7", "info"]),
    add: () => task(["add", "Check the new retry limit"]),
    edit: () => task(["7", "modify", `project:p${Date.now()}`]),
  };
}

/** A repository in which Backlog.md has these todos, if it is installed. */
export function backlogMdProject(todos) {
  const program = peerPath(".bin/backlog");
  if (!program) return undefined;
  const cwd = scratch();
  run("git", ["init", "-q"], { cwd });
  mkdirSync(join(cwd, "backlog/tasks"), { recursive: true });
  writeFileSync(
    join(cwd, "backlog/config.yml"),
    'project_name: "bench"\nremote_operations: false\ncheck_active_branches: false\n',
  );
  for (const [index, todo] of todos.entries()) {
    const head = `id: TASK-${index + 1}\ntitle: ${JSON.stringify(todo.title)}\nstatus: ${isDone(todo) ? "Done" : "To Do"}\ncreated_date: '2027-01-02 12:00'`;
    writeFileSync(
      join(cwd, `backlog/tasks/task-${index + 1} - Task.md`),
      `---\n${head}\n---\n\n## Description\n\n${todo.notes}\n`,
    );
  }
  return { program, cwd };
}

function backlogMd(todos) {
  const { program, cwd } = backlogMdProject(todos) ?? {};
  if (!program) return undefined;
  const backlog = (...args) => run(program, ["task", ...args], { cwd, env: { HOME: cwd } });
  return {
    list: () => backlog("list", "--plain"),
    show: () => backlog("7", "--plain"),
    add: () => backlog("create", "Check the new retry limit"),
    edit: () => backlog("edit", "7", "-l", `p${Date.now()}`),
  };
}

export async function peers() {
  const rows = [];
  for (const size of [1000, 10_000]) {
    const store = usedStore(size);
    const [ours, ...others] = [verbTrials(EVERYDAY, store), taskwarrior(store.todos), backlogMd(store.todos)];
    for (const verb of ["list", "show", "add", "edit"]) {
      const trials = [
        timed(() => node(["-e", "0"])),
        ours[verb],
        ...others.map((peer) => (peer ? timed(peer[verb]) : () => "not installed")),
      ];
      rows.push([`${verb}, ${count(size)} live`, ...Object.values(await medians({ ...trials }, 5))]);
    }
  }
  printTable("CLI, beside the peers (ms)", ["Work", "`node -e 0`", "Docket", "Taskwarrior", "Backlog.md"], rows);
}
