import { closeSync, fsyncSync, openSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@pi-docket/e2e";
import { addTodo, getTodo, listTodos, openBacklog, renderOpenBlock, updateTodo } from "../../dist/index.js";
import { makeStore } from "./data.js";
import { count, medians, printRatios, timed } from "./measure.js";

function sync(path, bytes) {
  const fd = openSync(path, bytes ? "w" : "r");
  if (bytes) writeFileSync(fd, bytes);
  fsyncSync(fd);
  closeSync(fd);
}

/** The floor: a temporary file, fsync, rename, and the folder's fsync. */
function durableWrite(source) {
  const dir = scratch();
  const bytes = readFileSync(source);
  return timed(() => {
    sync(join(dir, "temp"), bytes);
    renameSync(join(dir, "temp"), join(dir, "file"));
    sync(dir);
  });
}

/** Fresh stores again and again, so that the adds never grow one by much. */
async function writes(size) {
  const rounds = Math.min(size / 5, 50);
  let trials;
  let left = 0;
  const renew = () => {
    const { dir, pick } = makeStore(size);
    process.env.TODO_DIR = dir;
    updateTodo(pick(), { priority: "high" });
    listTodos();
    return {
      add: timed(() => addTodo({ title: "Check the new retry limit", project: "fix-service" })),
      update: timed((id) => updateTodo(id, { notes: `Seen at ${performance.now()}` }), pick),
      floor: durableWrite(join(dir, "todo.json")),
    };
  };
  const trial = (name) => () => {
    if (name === "add" && left-- === 0) {
      trials = renew();
      left = rounds;
    }
    return trials[name]();
  };
  return medians({ add: trial("add"), update: trial("update"), floor: trial("floor") }, size > 1000 ? 100 : 500);
}

async function reads(size) {
  const { dir, pick } = makeStore(size);
  process.env.TODO_DIR = dir;
  updateTodo(pick(), { priority: "high" });
  const { parse } = await medians({ parse: timed(() => JSON.parse(readFileSync(join(dir, "todo.json"), "utf8"))) }, 50);
  const warm = await medians(
    { get: timed(getTodo, pick), list: timed(() => listTodos()), block: timed(() => renderOpenBlock()) },
    1000,
  );
  return Object.entries(warm).map(([name, time]) => [`warm ${name}, ${count(size)} live`, time, parse, 0.1]);
}

async function pruneOne() {
  const { dir, pick } = makeStore(1000, 100_000);
  const backlog = openBacklog({ dir });
  backlog.prune({ all: true });
  const prune = timed(
    () => backlog.prune({ all: true }),
    () => backlog.complete(pick()),
  );
  return medians({ prune, floor: durableWrite(join(dir, "todo-archive.json")) }, 15);
}

export async function library() {
  const rows = [];
  for (const [size, goal] of [
    [50, 2],
    [1000, 2],
    [10_000, 2.5],
  ]) {
    const { floor, ...times } = await writes(size);
    rows.push(...Object.entries(times).map(([name, time]) => [`${name}, ${count(size)} live`, time, floor, goal]));
  }
  const { prune, floor } = await pruneOne();
  printRatios("Library writes, beside writing the same bytes durably (ms)", [
    ...rows,
    ["prune one into 100,000 archived", prune, floor, 4],
  ]);
  printRatios("Library reads, beside reading and parsing `todo.json` (ms)", [
    ...(await reads(1000)),
    ...(await reads(10_000)),
  ]);
}
