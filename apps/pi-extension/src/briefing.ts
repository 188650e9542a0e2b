// Docket never changes a byte that was already sent. Whatever the model must learn after its first request is
// appended as a hidden message, and what it already knows is read back from the context, never from memory.
import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { isObject } from "@pi-docket/domain";
import { hiddenText } from "@pi-docket/prompt";
import type { Extension } from "./extension";

const MESSAGE_TYPE = "docket-update";

/** Before a prompt's first request, between two requests of a run, or after a compaction inside a run. */
type Moment = "prompt" | "turn" | "compaction";

export interface Informant<Told> {
  topic: string;
  /** `history` is what the messages still in context have told the model on this topic, oldest first. */
  news(ctx: ExtensionContext, history: Told[], moment: Moment): { text: string; told: Told } | undefined;
}

/** For a tool result's `details`: records what the result tells the model. */
export const telling = (topic: string, told: unknown) => ({ docket: { [topic]: told } });

/** The hidden message that tells the model `text`. */
export const hiddenMessage = (text: string, details: ReturnType<typeof telling>) => ({
  customType: MESSAGE_TYPE,
  content: hiddenText(text),
  display: false,
  details,
});

function detailsOf(entry: SessionEntry): unknown {
  if (entry.type === "custom_message") return entry.details;
  return entry.type === "message" && "details" in entry.message ? entry.message.details : undefined;
}

export function toldIn(entry: SessionEntry, topic: string): unknown[] {
  const details = detailsOf(entry);
  const told = isObject(details) && isObject(details.docket) ? details.docket[topic] : undefined;
  return told === undefined ? [] : [told];
}

/** The entries that the model still reads as they were written: another extension may have replaced or omitted some. */
function intactEntries(ctx: ExtensionContext): SessionEntry[] {
  const entries = ctx.sessionManager.buildContextEntries();
  const edited = new Set(entries.flatMap((entry) => (entry.type === "context_edit" ? entry.targetId : [])));
  return entries.filter(({ id }) => !edited.has(id));
}

/** What the messages still in context have told the model on a topic, oldest first. */
export const toldSoFar = (ctx: ExtensionContext, topic: string): unknown[] =>
  intactEntries(ctx).flatMap((entry) => toldIn(entry, topic));

/** Register this after whatever pins a block in `before_agent_start`. */
export function keepModelInformed(extension: Extension, informants: readonly Informant<unknown>[]): void {
  const { pi } = extension;
  /** pi delivers one steer a turn, so ours may wait behind the user's, and is not in the context until then. */
  let isQueued = false;

  async function compose(ctx: ExtensionContext, moment: Moment) {
    const entries = intactEntries(ctx);
    const texts: string[] = [];
    const docket: Record<string, unknown> = {};
    for (const informant of informants) {
      const history = entries.flatMap((entry) => toldIn(entry, informant.topic));
      const news = await extension.guarded(ctx, () => informant.news(ctx, history, moment));
      if (!news) continue;
      texts.push(news.text);
      docket[informant.topic] = news.told;
    }
    return texts.length > 0 ? hiddenMessage(texts.join("\n\n"), { docket }) : undefined;
  }

  pi.on("before_agent_start", async (_, ctx) => ({ message: await compose(ctx, "prompt") }));

  pi.on("turn_end", async (event, ctx) => {
    const willContinue = event.outcome === "completed" && (event.toolResults.length > 0 || ctx.hasPendingMessages());
    const message = willContinue && !isQueued && (await compose(ctx, "turn"));
    return message ? { entries: [...event.entries, { type: "custom_message", ...message }] } : undefined;
  });

  pi.on("session_compact", async (event, ctx) => {
    // Unless a request follows anyway, steering would cost one.
    const last = ctx.sessionManager.getBranch().findLast((entry) => entry.type === "message");
    const willContinue = event.willRetry || (event.reason !== "manual" && last?.message.role === "toolResult");
    const message = willContinue && !isQueued && (await compose(ctx, "compaction"));
    if (!message) return;
    isQueued = !ctx.isIdle();
    pi.sendMessage(message, { deliverAs: "steer" });
  });

  pi.on("message_end", ({ message }) => {
    if (message.role === "custom" && message.customType === MESSAGE_TYPE) isQueued = false;
  });
  pi.on("agent_settled", () => {
    isQueued = false;
  });
}
