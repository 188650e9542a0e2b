import type { Todo } from "@pi-docket/domain";

/** A title this long does not turn up in a file by chance. A shorter one counts only as a whole JSON string. */
const DISTINCTIVE_TITLE = 12;
/** Notes are where secrets are pasted, so less of one is enough. */
const SHORTEST_QUOTE = 6;
const LONGEST_QUOTE = 24;
const NOTE_HEADING = /^\[\d{4}-\d\d-\d\d [^\]\n]{0,200}\] /gm;
/** Such as `status: `, which says nothing of the todo and is in many files. */
const LABEL = /^[a-z_]+: /gim;

const escaped = (text: string) => JSON.stringify(text).slice(1, -1);

/** The start and the end of each sentence of a todo's text. */
function phrasesOf({ title, notes, evidence = "" }: Todo): string[] {
  const sentences = `${notes.replace(NOTE_HEADING, "").replace(LABEL, "")}\n${evidence}`
    .split(/\n|[.!?;:,] /)
    .map((sentence) => sentence.trim())
    .filter((sentence) => sentence.length >= SHORTEST_QUOTE);
  if (title.length >= DISTINCTIVE_TITLE) sentences.push(title);
  return sentences.flatMap((sentence) => [sentence.slice(0, LONGEST_QUOTE), sentence.slice(-LONGEST_QUOTE)]);
}

/** Gives a test of whether a text quotes one of the todos, plainly or in JSON. Its cost is linear in the text. */
export function quotesAny(todos: readonly Todo[]): (text: string) => boolean {
  const titles = new Set(todos.map(({ title }) => JSON.stringify(title)));
  const phrases = new Set(
    todos.flatMap(phrasesOf).flatMap((phrase) => [phrase, escaped(phrase).slice(0, LONGEST_QUOTE)]),
  );
  const starts = new Set([...phrases].map((phrase) => phrase.slice(0, SHORTEST_QUOTE)));

  function isPhraseAt(text: string, at: number): boolean {
    if (!starts.has(text.slice(at, at + SHORTEST_QUOTE))) return false;
    for (let length = SHORTEST_QUOTE; length <= LONGEST_QUOTE; length++)
      if (phrases.has(text.slice(at, at + length))) return true;
    return false;
  }

  return (text) => {
    for (const [string] of text.matchAll(/"(?:[^"\\\n]|\\.){1,12}"/g)) if (titles.has(string)) return true;
    for (let at = 0; at < text.length; at++) if (isPhraseAt(text, at)) return true;
    return false;
  };
}
