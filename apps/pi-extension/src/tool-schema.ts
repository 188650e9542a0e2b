import * as Type from "@sinclair/typebox";

/** A plain `enum`, which every provider takes and which costs fewer characters than a union. */
export const stringEnum = <Word extends string>(words: readonly Word[]) =>
  Type.Unsafe<Word>({ type: "string", enum: words });

/** Chat completions has no error flag, so a failure must say that it is one. */
export const FAILED = "Failed:";
