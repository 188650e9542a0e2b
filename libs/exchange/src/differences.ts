import { type FieldName, fieldOf, graphOf, INPUT_NAMES, isSame, quoted, showField, type Todo } from "@pi-docket/domain";
import { type Arrival, Warnings } from "./arrival";
import { withSoundLinks } from "./links";

const membersOf = (value: Todo[FieldName]) => [value ?? []].flat().sort();

/** Notes grow here, which is no news. */
const differs = (name: FieldName, inFile: Todo, stored: Todo) =>
  name === "notes" ? !stored.notes.includes(inFile.notes) : !isSame(membersOf(inFile[name]), membersOf(stored[name]));

/** Says how the todos that are already stored differ from their files, apart from what an import itself mends. */
export function reportDifferences(
  arrivals: readonly Arrival[],
  find: (id: string) => Todo | undefined,
  warnings: Warnings,
): void {
  let mended: Todo[] | undefined;
  for (const [index, { todo, stated = INPUT_NAMES }] of arrivals.entries()) {
    const stored = find(todo.id);
    if (!stored) continue;
    for (const name of INPUT_NAMES.filter((each) => stated.includes(each) && differs(each, todo, stored))) {
      mended ??= withSoundLinks(arrivals, graphOf<Todo>([]), new Warnings());
      if (!differs(name, mended[index] ?? todo, stored)) continue;
      const shown = (version: Todo) => showField(version, name) || "none";
      const values = name === "notes" ? "" : ` (${shown(stored)} here, ${shown(todo)} in the file)`;
      const kind = `Already here, and left as it is, but "${fieldOf(name).label ?? name}" differs`;
      warnings.add(kind, quoted(stored.title) + values);
    }
  }
}
