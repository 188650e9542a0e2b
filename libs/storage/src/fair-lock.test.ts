import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { idsOf, open } from "../test/support";
import { takeLock } from "./lock";

function whileTaken() {
  const opened = open();
  opened.put("first");
  return { ...opened, release: takeLock(opened.path("todo.lock")) };
}

describe("whenFree", () => {
  test("runs work that only reads at once, though the lock is taken", async () => {
    const { store, live, release } = whileTaken();
    expect(idsOf(await store.whenFree(live))).toEqual(["first"]);
    release();
  });

  test("lets the event loop run while it waits, and then runs the calls in order", async () => {
    const { store, put, live, release } = whileTaken();
    const calls = ["a", "b", "c"].map((id) => store.whenFree(() => put(id)));
    const seen = store.whenFree(live);
    await sleep(30);
    expect(idsOf(live())).toEqual(["first"]);
    release();
    await Promise.all(calls);
    expect(idsOf(await seen)).toEqual(["first", "a", "b", "c"]);
  });

  test("a read may overtake a change that waits, and a change may not", async () => {
    const { store, put, live, release } = whileTaken();
    const overtaking = (work) => store.whenFree(work, undefined, { overtakes: true });
    const waiting = overtaking(() => put("a"));
    expect(idsOf(await overtaking(live))).toEqual(["first"]);
    release();
    await Promise.all([overtaking(() => put("b")), waiting]);
    expect(idsOf(live())).toEqual(["first", "a", "b"]);
  });

  test("an abort ends the wait of that call alone, with nothing changed", async () => {
    const { store, put, live, release, path } = whileTaken();
    const abort = new AbortController();
    const aborted = ["a", "b"].map((id) => store.whenFree(() => put(id), abort.signal).catch((error) => error));
    const other = store.whenFree(() => put("c"));
    abort.abort();
    for (const error of await Promise.all(aborted))
      expect(error).toMatchObject({ code: "LOCKED", message: expect.stringContaining("Nothing was changed") });
    release();
    await other;
    expect([idsOf(live()), readdirSync(path("todo.lock.queue"))]).toEqual([["first", "c"], []]);
  });

  test("a synchronous change meanwhile does not deadlock with it", async () => {
    const { store, put, live, release } = whileTaken();
    const waiting = store.whenFree(() => put("waited"));
    release();
    put("direct");
    await waiting;
    expect(idsOf(live())).toEqual(["first", "direct", "waited"]);
  });

  test("work that catches every error is still run again, and loses no notice", async () => {
    const { store, put, edit, release, path, notices } = whileTaken();
    release();
    edit(({ todos }) => todos.push(null));
    put("second");
    const releaseAgain = takeLock(path("todo.lock"));
    const waiting = store.whenFree(() => {
      const told = notices();
      try {
        return { told, ids: idsOf(put("a")) };
      } catch {
        return "failed";
      }
    });
    releaseAgain();
    expect(await waiting).toEqual({ told: [expect.stringContaining("malformed")], ids: ["a"] });
  });

  test("work keeps the lock from its first change to its end, so that no change is made twice", async () => {
    const { store, put, path } = open();
    const between = await store.whenFree(() => put("a") && takeLock(path("todo.lock")));
    const after = takeLock(path("todo.lock"));
    expect([between, after]).toEqual([undefined, expect.any(Function)]);
    after();
  });
});

test("the lock still excludes when todo.lock is deleted", () => {
  const { change, path } = open();
  const intruder = change(() => {
    rmSync(path("todo.lock"));
    return takeLock(path(".todo-guard"));
  });
  expect(intruder).toBeUndefined();
});

test("a waiter that died in the queue is passed over", () => {
  const { put, path, live } = open();
  mkdirSync(path("todo.lock.queue"));
  writeFileSync(path("todo.lock.queue/0-1"), "");
  put("a");
  expect([idsOf(live()), readdirSync(path("todo.lock.queue"))]).toEqual([["a"], []]);
});

test("a writer's next change shares its turn, but only for a moment", () => {
  const { put, path } = open();
  let seconds = process.uptime();
  const clock = jest.spyOn(process, "uptime").mockImplementation(() => seconds);
  put("first");
  const waiter = path("todo.lock.queue/0-1");
  mkdirSync(path("todo.lock.queue"), { recursive: true });
  writeFileSync(waiter, "");
  put("in the same turn");
  const wasStillWaiting = existsSync(waiter);
  seconds += 0.011;
  put("after the waiter was passed over");
  clock.mockRestore();
  expect([wasStillWaiting, existsSync(waiter)]).toEqual([true, false]);
});
