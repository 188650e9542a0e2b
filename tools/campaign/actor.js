import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { FILE_STEPS } from "@pi-docket/e2e";

export function randomFrom(seed) {
  let state = seed;
  function below(limit) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  }
  return { below, pick: (items) => items[below(items.length)] };
}

/** One actor on a store, in a process that is started again whenever it dies. */
export class Actor {
  constructor(name, dir, random) {
    Object.assign(this, { name, dir, random });
  }

  /** Resolves to the call's `result` or `error`, or to `killed`. */
  send(call, fault) {
    this.child ??= fork(new URL("worker.js", import.meta.url), [this.name], {
      execArgv: ["--require", FILE_STEPS],
      env: { PATH: process.env.PATH, HOME: this.dir, TODO_DIR: this.dir },
    }).on("exit", (code) => {
      this.child = undefined;
      this.answer(code === null ? { killed: true } : { error: { stack: `The process exited with ${code}.` } });
    });
    this.child.removeAllListeners("message").once("message", (reply) => this.answer(reply));
    return new Promise((resolve) => {
      this.answer = resolve;
      this.child.send({ call, fault }, () => {});
    });
  }

  /** A call with no failing writes, which only a kill may stop. */
  async insist(...call) {
    const { result, error, killed } = await this.send(call);
    assert.equal(error, undefined);
    return killed ? this.insist(...call) : result;
  }

  fault() {
    const { pick, below } = this.random;
    const kind = pick(["kill", "fail", "fail", "full", "full", ...Array(10)]);
    return kind && { kind, step: below(pick([12, 50])), code: pick(["EIO", "ENOSPC", "EPERM", "EMFILE"]) };
  }
}
