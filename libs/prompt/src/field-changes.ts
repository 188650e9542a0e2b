import {
  blankTodo,
  fieldOf,
  INPUT_NAMES,
  type InputName,
  isSame,
  oneLine,
  showField,
  type Todo,
} from "@pi-docket/domain";

const MAX_VALUE = 200;

const labelOf = (name: InputName) => fieldOf(name).label ?? name;
const valueOf = (todo: Todo, name: InputName) => oneLine(showField(todo, name), MAX_VALUE);

export const replacesNotes = (before: Todo, after: Todo): boolean => !after.notes.startsWith(before.notes);

function fieldChange(name: InputName, before: Todo, after: Todo): string {
  const was = valueOf(before, name);
  const now = valueOf(after, name);
  if (!now) return `${labelOf(name)} cleared (was ${was})`;
  if (name === "notes") return replacesNotes(before, after) ? `notes replaced (was ${was})` : "notes added";
  return was ? `${labelOf(name)} ${was} → ${now}` : `${labelOf(name)} ${now}`;
}

/** Each field that differs, with what it is now and what it was. */
export function fieldChanges(before: Todo, after: Todo, except: readonly InputName[] = []): string[] {
  const changed = INPUT_NAMES.filter((name) => !except.includes(name) && !isSame(before[name], after[name]));
  return changed.map((name) => fieldChange(name, before, after));
}

/** Each field of a new todo that is not as it is by default. */
export function fieldsSet(todo: Todo, except: readonly InputName[]): string[] {
  const blank = blankTodo(todo.id, todo.createdAt);
  const isSet = (name: InputName) => !except.includes(name) && !isSame(todo[name], blank[name]);
  return INPUT_NAMES.filter(isSet).map((name) => `${labelOf(name)} ${valueOf(todo, name)}`);
}
