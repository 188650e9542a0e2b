import { distance } from "fastest-levenshtein";
import { oneLine } from "./text";

const MAX_EDITS = 2;
const lettersOf = (word: string) => [...word].sort().join("");

/** The closest other word within two edits. Swapped letters, which count as two, are the likeliest slip. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const lower = word.toLowerCase();
  let best: { candidate?: string; score: number } = { score: Infinity };
  for (const candidate of candidates) {
    if (candidate === word || Math.abs(candidate.length - word.length) > MAX_EDITS) continue;
    const edits = distance(lower, candidate.toLowerCase());
    if (edits > MAX_EDITS) continue;
    const score = lettersOf(candidate) === lettersOf(word) ? 0 : edits;
    if (score < best.score) best = { candidate, score };
  }
  return best.candidate;
}

/** A sentence to append to an error, or nothing. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const guess = nearest(word, candidates);
  return guess ? ` Did you mean ${oneLine(guess)}?` : "";
}
