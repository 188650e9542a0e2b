import { didYouMean, quoted } from "@pi-docket/domain";
import { overviewHelp, verbHelp } from "../help";
import { usageError, type Verb } from "../verb";
import { CHANGING } from "./changing";
import { EXCHANGE } from "./exchange";
import { LISTING } from "./listing";
import { PRUNING } from "./pruning";
import { UPKEEP } from "./upkeep";

export function findVerb(name: string, verbs: readonly Verb[]): Verb {
  const verb = verbs.find((candidate) => candidate.name === name || candidate.aliases?.includes(name));
  if (verb) return verb;
  throw usageError(
    `There is no verb ${quoted(name)}.${didYouMean(
      name,
      verbs.map((candidate) => candidate.name),
    )}`,
  );
}

/** The one table behind `/todo` and `docket`, with any verbs that only one of them has. */
export function verbTable(extra: readonly Verb[] = []): Verb[] {
  const help: Verb = {
    name: "help",
    operands: "[verb]",
    summary: "Show this, or one verb's options",
    suggest: (_, operands) => (operands.length ? [] : verbs.map(({ name }) => name)),
    run({ operands: [name], terminal }) {
      const text = name === undefined ? overviewHelp(verbs, terminal) : verbHelp(findVerb(name, verbs), terminal);
      return { text, json: { help: text } };
    },
  };
  const verbs = [...LISTING, ...CHANGING, ...PRUNING, ...EXCHANGE, ...UPKEEP, ...extra, help];
  return verbs;
}
