import type { Backlog } from "@pi-docket/backlog";
import { fold, isActive, oneLine, PRIORITIES, STATUSES, CLEARABLE } from "@pi-docket/domain";
import { BOXES } from "@pi-docket/policy";
import { type FlagName, FLAGS } from "./flags";
import { flagsOf, parseWords, takesValue } from "./grammar";
import type { Verb } from "./verb";
import { findVerb, verbTable } from "./verbs";

export interface Completion {
  value: string;
  description?: string;
}

const MAX_COMPLETIONS = 50;
const DATES = ["today", "tomorrow", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const VALUES: Partial<Record<FlagName, readonly string[]>> = {
  priority: PRIORITIES,
  status: STATUSES,
  box: BOXES,
  unset: CLEARABLE,
  due: DATES,
  until: DATES,
};

const plain = (values: readonly string[]): Completion[] => values.map((value) => ({ value }));

function ids(backlog: Backlog, verb: Verb): Completion[] {
  const { todos } = backlog.list({ status: "all", limit: Infinity });
  const fits = (todo: (typeof todos)[number]) =>
    verb.name === "restore" ? !isActive(todo) : isActive(todo) || todo.status === "parked";
  return todos.filter(fits).map(({ id, title }) => ({ value: id, description: oneLine(title) }));
}

function candidates(
  backlog: Backlog,
  before: readonly string[],
  partial: string,
  verbs: readonly Verb[],
): Completion[] {
  const [name, ...operands] = parseWords(before.map((value) => ({ value, typed: value }))).words.map(
    ({ value }) => value,
  );
  const flag = takesValue(before.at(-1));
  const verb = findVerb(name ?? "list", verbs);
  if (flag === "project") return plain(backlog.projects().rows.map((row) => row.name));
  if (flag) return flag.endsWith("blocked-by") ? ids(backlog, verb) : plain(VALUES[flag] ?? []);
  if (partial.startsWith("-"))
    return flagsOf(verb).map((option) => ({ value: `--${option}`, description: FLAGS[option].help }));
  if (name === undefined) {
    // Once typing has begun the shortest comes first, so that park is not hidden behind parked.
    const ordered = partial ? verbs.toSorted((a, b) => a.name.length - b.name.length) : verbs;
    return ordered.map((candidate) => ({ value: candidate.name, description: candidate.summary }));
  }
  const wantsId =
    /^.id.\.\.\./.test(verb.operands ?? "") || (verb.operands?.startsWith("<id>") && operands.length === 0);
  return wantsId
    ? ids(backlog, verb).filter(({ value }) => !operands.includes(value))
    : plain(verb.suggest?.(backlog, operands) ?? []);
}

/** What the word being typed, `partial`, could become after the words `before` it. A line that makes no sense has none. */
export function complete(
  backlog: Backlog,
  before: readonly string[],
  partial: string,
  verbs = verbTable(),
): Completion[] {
  try {
    const all = candidates(backlog, before, partial, verbs).filter(({ value }) => value === oneLine(value));
    const byStart = all.filter(({ value }) => value.startsWith(partial) || value.startsWith(`td-${partial}`));
    const hasTitle = ({ value, description = "" }: Completion) =>
      value.startsWith("td-") && fold(description).includes(fold(partial));
    return (byStart.length ? byStart : all.filter(hasTitle)).slice(0, MAX_COMPLETIONS);
  } catch {
    return [];
  }
}
