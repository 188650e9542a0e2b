import { deltaIn } from "./history";
import { hasWorkLeft, type Plan } from "./plan";
import { type SessionEntry, workIn } from "./session";

/** Marks in the session that a reminder was given. Its data is `"stale"` or `"nudge"`. */
export const REMINDER_ENTRY = "docket-plan-reminder";

const STALE_RUNS = 3;
const STALE_CALLS = 20;
/** A plan that stays untouched after this many forced turns is not what the user is working on. */
const MAX_IGNORED_NUDGES = 2;

const isPrompt = ({ message }: SessionEntry) => message?.role === "user";

const isNudge = ({ customType, data }: SessionEntry) => customType === REMINDER_ENTRY && data === "nudge";

/** A change to the steps. Folding the widget is none. */
function isTouch(entry: SessionEntry): boolean {
  const delta = deltaIn(entry);
  return Boolean(delta?.put ?? delta?.drop ?? delta?.order);
}

const after = (entries: readonly SessionEntry[], isMark: (entry: SessionEntry) => boolean) =>
  entries.slice(entries.findLastIndex(isMark) + 1);

/**
 * Whether to remind the model of its plan: once for each stretch in which the plan goes untouched.
 * `isBetweenRuns` is true before a run starts, and false between its turns.
 */
export function isStale(plan: Plan, branch: readonly SessionEntry[], isBetweenRuns: boolean): boolean {
  if (!hasWorkLeft(plan)) return false;
  const stretch = after(branch, isTouch);
  if (stretch.some(({ customType }) => customType === REMINDER_ENTRY)) return false;
  if (stretch.reduce((calls, entry) => calls + workIn(entry), 0) >= STALE_CALLS) return true;
  const runs = stretch.filter(isPrompt).length;
  if (!isBetweenRuns || runs === 0) return false;
  const lastRun = after(stretch, isPrompt).map(({ message }) => message);
  const wasCut = ["aborted", "error"].includes(
    lastRun.findLast((message) => message?.role === "assistant")?.stopReason ?? "aborted",
  );
  const wasOnlyTalk = !wasCut && !lastRun.some((message) => message?.role === "toolResult");
  return runs >= STALE_RUNS || (wasOnlyTalk && plan.steps.some(({ status }) => status === "in_progress"));
}

const FINISHED_WORDS = `done|finished|completed?|implemented|fixed|resolved|added|updated|created|wrote|written|changed|removed|renamed|refactored|all set|ready|in place|pass(?:es|ing|ed)?|works now|now works|listo|hecho|terminad[oa]|completad[oa]|pronto|feito|concluíd[oa]|terminée?|fertig|erledigt|abgeschlossen|fatto|completat[oa]|готово|сделано|выполнено`;
const FINISHED_IN_CJK = /完成|完了|済み|완료/;
const UNFINISHED =
  /(?:\bnot|n['’]t) (?:\w+ ){0,2}(?:done|finish|complete|ready|fix|work|pass)|\b(?:unable to|blocked (?:by|on)|still (?:need|fail|work))|未完/i;
const QUESTION =
  /[?？؟](?!\w)|\blet me know (?:which|what|whether|how|when|where)\b|\bplease (?:confirm|choose|pick|provide|tell|clarify|approve)\b/i;

/** Whether a reply reports finished work and asks the user nothing. Code does not count. */
export function soundsFinished(reply: string): boolean {
  const prose = reply.replace(/```[^]*?(?:```|$)|`[^`\n]*`/g, "");
  const claim = new RegExp(`(?<!\\p{L})(?:${FINISHED_WORDS})(?!\\p{L})`, "iu");
  return (claim.test(prose) || FINISHED_IN_CJK.test(prose)) && !UNFINISHED.test(prose) && !QUESTION.test(prose);
}

const textIn = (content: unknown) =>
  Array.isArray(content) ? content.map((part: { text?: string }) => part.text ?? "").join("\n") : "";

/** Whether to force one more turn: the run did work, sounds finished and left the plan untouched. Once for each prompt. */
export function needsNudge(plan: Plan, branch: readonly SessionEntry[]): boolean {
  const run = after(branch, isPrompt);
  if (!hasWorkLeft(plan) || run.some((entry) => isTouch(entry) || isNudge(entry))) return false;
  if (after(branch, isTouch).filter(isNudge).length >= MAX_IGNORED_NUDGES) return false;
  const reply = run.findLast(({ message }) => message?.role === "assistant")?.message;
  return run.some((entry) => workIn(entry) > 0) && soundsFinished(textIn(reply?.content));
}
