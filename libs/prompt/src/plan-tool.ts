/** The `plan` tool's own words, which every request pays for. `name` is what it is registered under. */
export const planToolText = (name: string) => ({
  description:
    "Checklist for this job. write replaces it; update patches steps by id or adds; load reads Markdown; carry makes steps todos, under title; clear only if asked.",
  promptGuidelines: [`Keep ${name} current in multi-step work; done needs evidence you saw.`],
});
