import { defineAction } from "@pi-docket/actions";
import { TodoError } from "@pi-docket/domain";
import * as Type from "@sinclair/typebox";

/** For help and completion. bin.cjs starts the server itself, so this runs only for a command with other words in it. */
export const mcpVerb = defineAction({
  name: "mcp",
  summary: "Serve the todo and plan tools to another agent, over standard input and output",
  input: Type.Object({}),
  run(): never {
    throw new TodoError("USAGE", "The server starts with exactly `docket mcp`. TODO_DIR chooses its store.");
  },
  text: () => "",
});
