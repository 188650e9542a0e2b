import { oneLine } from "@pi-docket/domain";

/** Text in which nothing reads as a closing tag. */
export const withoutClosingTags = (text: string): string => text.replace(/<(?=\s*\/)/g, "<\\");

/** A user's text inside a prompt: one bounded line, which cannot forge a heading or close a tag. */
export const inline = (text: string, max?: number): string => withoutClosingTags(oneLine(text, max));
