import { openBacklog } from "@pi-docket/backlog";
import { onCleanUp, scratch } from "@pi-docket/e2e";
import { PlanSession } from "@pi-docket/sessions";
import { planTool, todoTool } from "../src";

/** Both tools on a new store, as a model has them. The clock stands on Monday 2027-01-04 until `pass` moves it. */
export function openTools() {
  const dir = scratch();
  let now = new Date("2027-01-04T12:00:00").getTime();
  const backlog = openBacklog({ dir, actor: "model", idPrefixes: true, clock: () => new Date(now) });
  const session = new PlanSession({ dir, cwd: dir, sessionId: "model", record() {}, aside() {}, onChange() {} });
  onCleanUp(() => session.close());
  const tools = { todo: todoTool(), plan: planTool(session) };
  const caller = { backlog, host: { program: "/todo", cwd: dir } };
  const calling = (tool) => async (args) => tool.run(caller, tool.read(args));
  return {
    dir,
    backlog,
    session,
    tools,
    todo: calling(tools.todo),
    plan: calling(tools.plan),
    pass: (milliseconds) => (now += milliseconds),
  };
}

/** The arguments as a model sends them when it must send every parameter. */
export function withEveryBlank(schema, args = {}) {
  const blanks = { string: "", integer: 0, number: 0, boolean: false, array: [], object: {} };
  const entries = Object.entries(schema.properties).map(([name, parameter]) => {
    const value = args[name] ?? parameter.enum?.[0] ?? blanks[parameter.type];
    const isObjects = parameter.items?.properties;
    return [name, isObjects ? value.map((item) => withEveryBlank(parameter.items, item)) : value];
  });
  return Object.fromEntries(entries);
}
