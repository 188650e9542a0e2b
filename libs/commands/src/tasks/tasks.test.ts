import { onCleanUp, scratch } from "@pi-docket/e2e";
import { PlanSession } from "@pi-docket/sessions";
import { runCommand, splitLine, taskVerbs } from "..";

function open() {
  const dir = (process.env.TODO_DIR = scratch());
  const session = new PlanSession({ cwd: dir, sessionId: "one", record() {}, aside() {}, onChange() {} });
  onCleanUp(() => session.close());
  const table = taskVerbs(session, { program: "/tasks" });
  async function tasks(line) {
    const { output, messages } = await runCommand(splitLine(line), { program: "/todo", cwd: dir }, table);
    return output || messages.join();
  }
  return { session, tasks };
}

test("the person can do to a step whatever the model can", async () => {
  const { session, tasks } = open();
  const statuses = () => session.plan.steps.map(({ status }) => status);
  expect(await tasks("add Fix the user's login --notes Why")).toBe("Added: 1 (0/1).");
  await tasks("add Review --blocked-by 1 --group Later --owner sam");
  expect(session.plan.steps[1]).toMatchObject({ title: "Review", blockedBy: ["1"], group: "Later", owner: "sam" });
  expect(await tasks("start 2")).toContain("2 is blocked by 1");
  expect(await tasks("show 1")).toContain("notes: Why");

  await tasks("edit 1 --title 'Fix login' --notes ''");
  expect(session.plan.steps[0]).toEqual({ id: "1", title: "Fix login", status: "open" });
  expect(await tasks("done #1")).toBe("Done: 1 (1/2). Now ready: 2.");
  await tasks("rm 2");
  expect(statuses()).toEqual(["done", "cancelled"]);
  await tasks("reopen 1,2");
  expect(statuses()).toEqual(["open", "open"]);
});

test("a mistake points to the help of /tasks", async () => {
  const { tasks } = open();
  expect(await tasks("dnoe 1")).toBe('There is no verb "dnoe". Did you mean done? Run: /tasks help');
  expect(await tasks("edit 1")).toContain("Run: /tasks help edit");
});
