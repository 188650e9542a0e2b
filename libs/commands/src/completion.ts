import { type Caller, projectNames, type Suggestion } from "@pi-docket/actions";
import { fold, isActive, isFinished, oneLine, type Parameter, type Todo } from "@pi-docket/domain";
import { flagsOf, takesValue } from "./flags";
import { operandsOf, parseWords, valuesOf } from "./grammar";
import { spellingsOf, type Verb, verbName, type VerbTable } from "./verb";

const MAX_COMPLETIONS = 50;

function todoIds({ backlog }: Caller, verb: Verb): Suggestion[] {
  const { todos } = backlog.list({ status: "all", limit: Infinity });
  const fits = (todo: Todo) => (verb.name === "restore" ? !isActive(todo) : !isFinished(todo));
  return todos.filter(fits).map(({ id, title }) => ({ value: id, description: oneLine(title) }));
}

function valuesFor(caller: Caller, verb: Verb, key: string, parameter: Parameter): Suggestion[] {
  if (key === "project") return projectNames(caller);
  if (parameter.refers) return todoIds(caller, verb);
  const { words, suggestions = words ?? [] } = (parameter.items ?? parameter) as Parameter;
  return suggestions.map((value) => ({ value }));
}

/** Once typing has begun the shortest comes first, so that park is not hidden behind parked. */
function verbNames(verbs: readonly Verb[], partial: string): Suggestion[] {
  const names = verbs.map((verb) => ({ value: verbName(verb), description: verb.summary }));
  const single = names.filter(({ value }) => !value.includes(" "));
  return partial ? single.toSorted((a, b) => a.value.length - b.value.length) : single;
}

/** The second words of the verbs that start with `first`. */
const subverbs = (verbs: readonly Verb[], first?: string): Suggestion[] =>
  verbs.flatMap((verb) => {
    const second = spellingsOf(verb).find((words) => words[0] === first && words[1])?.[1];
    return second ? { value: second, description: verb.summary } : [];
  });

/** `titled` are those that can also be found by their description. */
function candidates(caller: Caller, before: readonly string[], partial: string, verbs: readonly Verb[]) {
  const words = before.map((value) => ({ value, typed: value }));
  const { verb, name, operands } = parseWords(words, verbs);
  const flags = flagsOf(verb);
  const flag = takesValue(before.at(-1), flags);
  if (flag) return { titled: valuesFor(caller, verb, flag.key, flag.parameter) };
  if (partial.startsWith("-"))
    return { plain: flags.map((option) => ({ value: `--${option.name}`, description: option.help })) };
  if (name.length === 0) return { plain: verbNames(verbs, partial) };

  const given = valuesOf(operands);
  const operand = operandsOf(verb).find(({ takesRest }, index) => takesRest || index === given.length);
  const values =
    verb.suggest?.(caller, given) ?? (operand ? valuesFor(caller, verb, operand.key, operand.parameter) : []);
  return {
    plain: name.length === 1 && given.length === 0 ? subverbs(verbs, name[0]) : [],
    titled: values.filter(({ value }) => !given.includes(value)),
  };
}

/** What the word being typed, `partial`, could become after the words `before` it. A line that makes no sense has none. */
export function complete(caller: Caller, table: VerbTable, before: readonly string[], partial: string): Suggestion[] {
  try {
    const { plain = [], titled = [] } = candidates(caller, before, partial, table.verbs);
    const isShowable = ({ value }: Suggestion) => value === oneLine(value);
    const starts = ({ value }: Suggestion) => value.startsWith(partial) || value.startsWith(`td-${partial}`);
    const holds = ({ value, description = value }: Suggestion) => fold(description).includes(fold(partial));
    const byStart = [...plain, ...titled].filter(starts);
    return (byStart.length > 0 ? byStart : titled.filter(holds)).filter(isShowable).slice(0, MAX_COMPLETIONS);
  } catch {
    return [];
  }
}
