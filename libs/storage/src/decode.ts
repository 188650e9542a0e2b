import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { TodoError } from "@pi-docket/domain";
import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";

export const encodingOf = (bytes: Uint8Array): string => getBOMEncoding(bytes) ?? "utf-8";

/** Text in which bytes that make no sense are replaced. For files that are known to be damaged. */
export const decodeDamaged = (bytes: Uint8Array): string => new TextDecoder(encodingOf(bytes)).decode(bytes);

/** The text of a file in UTF-8, or in UTF-16 with a byte-order mark. Refuses anything else rather than guess. */
export function decodeText(bytes: Uint8Array, name: string): string {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    throw new TodoError("INVALID", `${name} is not UTF-8 text. Save it as UTF-8 and try again.`);
  }
}

function parseLeniently(text: string, errors: ParseError[]): unknown {
  try {
    return parse(text, errors, { allowTrailingComma: true });
  } catch (error) {
    throw error instanceof RangeError ? new SyntaxError("it is nested too deeply") : error;
  }
}

/** JSON as people save it, comments and trailing commas included. Throws a SyntaxError that names the line. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const errors: ParseError[] = [];
    const value = parseLeniently(text, errors);
    const [first] = errors;
    if (!first) return value;
    const problem = printParseErrorCode(first.error)
      .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
      .toLowerCase();
    throw new SyntaxError(`${problem} on line ${text.slice(0, first.offset).split("\n").length}`);
  }
}

export const tryParse = (text: string): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
};
