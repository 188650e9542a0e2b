import { PLAN_ACTIONS, STEP_STATUSES } from "@pi-docket/plan";

const string = { type: "string" };

/** The `plan` tool as the model sees it in every request, so each character counts. */
export const planToolSpec = (name = "plan") => ({
  name,
  description:
    "Checklist for the job in hand. write replaces it; update patches steps by id, adds those with none; load reads Markdown; carry makes open steps todos; clear only if asked.",
  promptGuidelines: [`Keep ${name} current in multi-step work; done needs evidence of what you checked.`],
  parameters: {
    type: "object",
    properties: {
      action: { type: "string", enum: PLAN_ACTIONS },
      steps: {
        type: "array",
        items: {
          type: "object",
          properties: {
            id: string,
            title: string,
            status: { type: "string", enum: STEP_STATUSES },
            blockedBy: { type: "array", items: string },
            evidence: string,
            notes: string,
            group: string,
            owner: string,
            activeForm: string,
            metadata: { type: "object" },
          },
        },
      },
      path: string,
      markdown: string,
      page: { type: "integer" },
    },
    required: ["action"],
  },
});
