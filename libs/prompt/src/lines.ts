type Line = string | false | undefined;

/** One text of the lines that have something to say. */
export const lines = (...parts: Line[]): string => parts.filter(Boolean).join("\n");
