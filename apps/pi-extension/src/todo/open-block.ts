import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { adviceLine, isObject } from "@pi-docket/domain";
import { type Briefing, isTold, type Knowledge, knowledgeFrom, type Told } from "@pi-docket/prompt";
import { type Informant, toldSoFar } from "../briefing";
import type { Extension } from "../extension";
import { modelBacklog } from "./backlogs";

const TOPIC = "todos";
const PIN_TYPE = "docket-block";
const SECTION = "open_todos";

/** For a store that cannot be read: a block that came later would change the system prompt. */
const EMPTY: Briefing = { text: "", told: { seq: 0, total: 0, rows: [] } };

const isPin = (data: unknown): data is Briefing => isObject(data) && typeof data.text === "string" && isTold(data.told);

function pinOf(ctx: ExtensionContext): Briefing | undefined {
  for (const entry of ctx.sessionManager.getBranch()) {
    if (entry.type === "custom" && entry.customType === PIN_TYPE && isPin(entry.data)) return entry.data;
  }
  return undefined;
}

const knowledgeOf = (ctx: ExtensionContext, history: readonly unknown[]): Knowledge =>
  knowledgeFrom([(pinOf(ctx) ?? EMPTY).told, ...history.filter(isTold)]);

/** Any tool may change the backlog for the model: `todo`, `plan`, or `docket` in its shell. Its result records that. */
function recordOwnChanges(extension: Extension): void {
  let revisionWithNone: string | undefined;

  function ownChanges(ctx: ExtensionContext): Told | undefined {
    const backlog = modelBacklog(ctx);
    const revision = backlog.revision();
    if (revision === revisionWithNone) return undefined;
    const told = backlog.toldByOwnChanges(knowledgeOf(ctx, toldSoFar(ctx, TOPIC)));
    if (!told) revisionWithNone = revision;
    return told;
  }

  extension.pi.on("tool_result", async ({ details = {}, parentToolCallId }, ctx) => {
    if (parentToolCallId || !isObject(details)) return undefined;
    const told = await extension.guarded(ctx, () => ownChanges(ctx));
    const others = isObject(details.docket) ? details.docket : {};
    return told && { details: { ...details, docket: { ...others, [TOPIC]: told } } };
  });
}

/** Pins the block at a branch's first run, sets that same text on every run, and reports what has changed since. */
export function installBlock(extension: Extension): Informant<Told> {
  const { pi } = extension;

  async function pinBlock(ctx: ExtensionContext): Promise<Briefing> {
    const pin = (await extension.guarded(ctx, () => modelBacklog(ctx).opening())) ?? EMPTY;
    pi.appendEntry(PIN_TYPE, pin);
    return pin;
  }

  pi.on("before_agent_start", async ({ systemPromptOptions: options }, ctx) => {
    const pin = pinOf(ctx) ?? (await pinBlock(ctx));
    if (!pin.text) return;
    options.sections[SECTION] = pin.text.trimEnd();
    // An earlier extension that replaces the whole prompt hides the sections.
    if (options.forceSystemPrompt !== undefined) options.forceSystemPrompt += `\n\n${pin.text}`;
  });

  recordOwnChanges(extension);

  return {
    topic: TOPIC,
    news(ctx, history) {
      const backlog = modelBacklog(ctx);
      const news = backlog.newsFor(knowledgeOf(ctx, history));
      for (const notice of backlog.notices()) extension.warn(ctx, adviceLine(notice, extension.program));
      return news;
    },
  };
}
