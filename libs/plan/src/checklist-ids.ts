// The todos that a checklist becomes. `carry` and `import` both take their ids from here, so neither repeats the other.
import { type FilePlace, idFromOrigin } from "@pi-docket/domain";

export interface ChecklistPlace {
  project: string;
  title?: string;
  file?: FilePlace;
}

interface Item {
  id: string;
  title: string;
}

export const stepTodoId = (planKey: string, { id, title }: Item): string =>
  idFromOrigin(JSON.stringify(["plan", planKey, id, title]));

/** The id for an origin in one file, or in a text that has none. */
export const idInFile = (origin: string, fileKey?: string): string =>
  idFromOrigin(fileKey === undefined ? origin : `${fileKey}\n${origin}`);

/** What an item is known by, besides its file. With no item, the checklist as a whole. */
export const checklistKey = ({ project, title }: ChecklistPlace, item?: Item): string =>
  [project, title, item?.id].join("/");

export const checklistOrigin = (place: ChecklistPlace, item?: Item): string => `markdown:${checklistKey(place, item)}`;

/**
 * The ids under which an item, or the whole, may be stored. A new todo gets the first. The others come from 0.1's
 * `carry`, and from an import that knew no file.
 */
export function checklistIds(place: ChecklistPlace, item?: Item): [string, ...string[]] {
  const { file, title } = place;
  const origin = checklistOrigin(place, item);
  if (!file) return [idInFile(origin)];
  const carried = item ? [stepTodoId(`${file.path}#${title}`, item)] : [];
  return [idInFile(origin, file.key), ...carried, idInFile(origin)];
}
