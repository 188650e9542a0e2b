import { TodoError } from "./errors";
import { assertLength } from "./loose-values";
import { fold, LIMITS, quoted } from "./text";

/** Words that claim success without saying what was checked. */
const CLAIM_WORDS = new Set(
  `a all already and as been change changes checked code complete completed correctly did do done everything expected fine
  finished fix fixed good has have i implementation implemented is it its just look looks m made n na no none now ok okay
  ready requested s should step success successful successfully task tested that the this true ve verified was we work worked
  working works written wrote yes added created updated lgtm
  hecho listo completado feito pronto fait fini termine erledigt fertig fatto готово сделано 完成 已完成 完了 完了しました`.split(
    /\s+/,
  ),
);

const wordsOf = (text: string) => fold(text).split(new RegExp("[^\\p{L}\\p{N}\\p{M}]+", "u")).filter(Boolean);

/** Returns the evidence, trimmed. Refuses a blank, the title again, or a bare claim such as "done". */
export function checkEvidence(evidence: string | undefined, title: string): string {
  const text = assertLength("evidence", evidence?.trim() ?? "", LIMITS.evidence);
  const titleWords = new Set(wordsOf(title));
  if (wordsOf(text).some((word) => !CLAIM_WORDS.has(word) && !titleWords.has(word))) return text;
  const problem = text ? `${quoted(text)} is not evidence for ${quoted(title)}` : `${quoted(title)} needs evidence`;
  throw new TodoError(
    "EVIDENCE",
    `${problem}. Say what you checked: a command and its result, a test, or a file's state.`,
  );
}
