import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { locate } from "./location";

test("only the default folder has a version 1 file beside it", () => {
  const agent = join(homedir(), ".pi/agent");
  expect(locate("")).toEqual({ dir: join(agent, "todo"), legacyPath: join(agent, "todo.json") });
  expect([locate("~/todos"), locate("~x")]).toEqual([{ dir: join(homedir(), "todos") }, { dir: resolve("~x") }]);
});
