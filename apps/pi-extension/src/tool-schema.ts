import type { AgentToolResult } from "@earendil-works/pi-coding-agent";
import { explain } from "@pi-docket/domain";
import { withoutClosingTags } from "@pi-docket/prompt";
import * as Type from "@sinclair/typebox";

/** A plain `enum`, which every provider takes and which costs fewer characters than a union. */
export const stringEnum = <Word extends string>(words: readonly Word[]) =>
  Type.Unsafe<Word>({ type: "string", enum: words });

/** Chat completions has no error flag, so a failure must say that it is one. */
export const failure = (error: unknown, program: string): Error =>
  new Error(withoutClosingTags(`Failed: ${explain(error, program)}`), { cause: error });

/** A result's data for scripts, as plain JSON. */
export const structured = (data: object) =>
  JSON.parse(JSON.stringify(data)) as AgentToolResult<unknown>["structuredContent"];
