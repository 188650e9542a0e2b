import { explain, printable } from "@pi-docket/domain";
import { withoutClosingTags } from "./inline";

/** A message that the model reads and the person does not see. */
export const hiddenText = (text: string): string => `<docket>\n${text}\n</docket>`;

/** Chat completions has no error flag, so a tool's failure must say that it is one. */
export const failureText = (error: unknown, program: string): string =>
  withoutClosingTags(printable(`Failed: ${explain(error, program)}`));

/** For a host whose only way to the person is through the model. */
export const forTheUser = (text: string): string => withoutClosingTags(printable(`Tell the user: ${text}`));

export const syncHasNewsText = (program: string): string => `Sync has something to report. Run: ${program} sync status`;
