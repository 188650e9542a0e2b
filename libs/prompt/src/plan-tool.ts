/** The `plan` tool's own words, which every request pays for. `name` is what it is registered under. */
export const planToolText = (name: string) => ({
  description:
    "Checklist for the job in hand. write replaces it; update patches steps by id, adds those with none; load reads Markdown; carry makes open steps todos; clear only if asked.",
  promptGuidelines: [`Keep ${name} current in multi-step work; done needs evidence of what you checked.`],
});
