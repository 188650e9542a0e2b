import { conversationOf } from "./requests.js";
import { call } from "./scripted-model.js";

/** Replies that call the `plan` tool. A step may be given as its title. */
export const planCall = {
  write: (...steps) =>
    call("plan", { action: "write", steps: steps.map((step) => (typeof step === "string" ? { title: step } : step)) }),
  update: (...steps) => call("plan", { action: "update", steps }),
  finish: (...ids) => planCall.update(...ids.map((id) => ({ id, status: "done", evidence: "npm test: 12 pass" }))),
  load: (source) => call("plan", { action: "load", ...source }),
  read: (fields) => call("plan", { action: "read", ...fields }),
};

/** Plays the replies in one run, and resolves with its tool results. */
export async function play({ model }, pi, ...replies) {
  model.push(...replies, "ok");
  return (await pi.prompt("go on")).toolResults;
}

/** The session's steps as "id title status", by the tool's `read`. */
export async function stepsOf(world, pi) {
  const [{ details }] = await play(world, pi, planCall.read());
  return details.steps.map(({ id, title, status }) => `${id} ${title} ${status}`);
}

/** Docket's hidden messages in a request. */
export const updatesIn = (request) => conversationOf(request).match(/<docket>.*?<\/docket>/gs) ?? [];
