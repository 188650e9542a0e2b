import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { adviceLine, isObject } from "@pi-docket/domain";
import { isTold, knowledgeFrom, type Told } from "@pi-docket/prompt";
import type { Informant } from "../briefing";
import type { Extension } from "../extension";
import { modelBacklog } from "./backlogs";

export const TOPIC = "todos";
const PIN_TYPE = "docket-block";
const SECTION = "open_todos";

interface Pin {
  text: string;
  told: Told;
}

/** For a store that cannot be read: a block that came later would change the system prompt. */
const EMPTY: Pin = { text: "", told: { seq: 0, total: 0, rows: [] } };

const isPin = (data: unknown): data is Pin => isObject(data) && typeof data.text === "string" && isTold(data.told);

function pinOf(ctx: ExtensionContext): Pin | undefined {
  for (const entry of ctx.sessionManager.getBranch()) {
    if (entry.type === "custom" && entry.customType === PIN_TYPE && isPin(entry.data)) return entry.data;
  }
  return undefined;
}

/** Pins the block at a branch's first run, sets that same text on every run, and reports what has changed since. */
export function installBlock(extension: Extension): Informant<Told> {
  const { pi } = extension;

  pi.on("before_agent_start", async ({ systemPromptOptions: options }, ctx) => {
    let pin = pinOf(ctx);
    if (!pin)
      pi.appendEntry(PIN_TYPE, (pin = (await extension.guarded(ctx, () => modelBacklog(ctx).block())) ?? EMPTY));
    if (!pin.text) return;
    options.sections[SECTION] = pin.text.trimEnd();
    // An earlier extension that replaces the whole prompt hides the sections.
    if (options.forceSystemPrompt !== undefined) options.forceSystemPrompt += `\n\n${pin.text}`;
  });

  return {
    topic: TOPIC,
    news(ctx, history) {
      const backlog = modelBacklog(ctx);
      const news = backlog.newsFor(knowledgeFrom([(pinOf(ctx) ?? EMPTY).told, ...history.filter(isTold)]));
      for (const notice of backlog.notices()) extension.warn(ctx, adviceLine(notice, extension.program));
      return news;
    },
  };
}
