import type { BrowseFilter } from "@pi-docket/backlog";
import { ANY_PROJECT, entryFor, oneLine, type Page, type Todo } from "@pi-docket/domain";
import { DetailScreen } from "./detail-screen";
import { Folds } from "./folds";
import { type List, type Listing, PAGE_SIZE, type Row } from "./listing";
import { menu } from "./popups";
import { nameOf } from "./reports";
import { Selection } from "./selection";
import { type Offer, onConfirm, onKey, rare, type Report, type Shell } from "./shell";
import { previewOf } from "./todo-card";
import { addOffer, todoOffers, undoOffer } from "./todo-offers";
import { todoPainter } from "./todo-row";

/** Makes a list a question, whose answer is a todo. */
export interface Picking {
  takesSeveral?: boolean;
  /** Runs the action, as for `Shell.change`. */
  save(picked: readonly Todo[]): Report;
}

interface TodoList extends Pick<Listing, "title" | "empty"> {
  filter?: BrowseFilter;
  query?: "list" | "finished";
  picking?: Picking;
}

/** Enter opens the menu for the selected todos, or else for the one at the cursor. */
function openMenu(shell: Shell, todo: Todo, selected: readonly Todo[]): void {
  const view = onKey("v", "View detail", () => shell.open(new DetailScreen(shell, todo.id)));
  if (selected.length === 0) shell.ask(menu(shell, oneLine(todo.title), [view, ...todoOffers(shell, [todo])]));
  else shell.ask(menu(shell, `Selected: ${nameOf(selected)}`, todoOffers(shell, selected)));
}

/** → unfolds or opens the detail, and ← folds or goes up to the parent. */
function arrowOffers(shell: Shell, list: List, todo: Todo, page: Page, folds: Folds): Offer[] {
  const folding = (change: () => void) => () => {
    change();
    list.refresh();
  };
  const toggle = folding(() => folds.toggle(todo.id));
  const isFoldable = page.foldable?.includes(todo.id);
  const isFolded = isFoldable && folds.has(todo.id);
  const offers = [
    isFolded && onKey("right", "Unfold", toggle),
    !isFolded && onKey("right", "Detail", () => shell.open(new DetailScreen(shell, todo.id))),
    isFoldable && !isFolded && onKey("left", "Fold", toggle),
    (isFolded || !isFoldable) &&
      entryFor(page.depths, todo) &&
      rare(onKey("left", "Go to the parent", () => list.refresh(todo.parent))),
    page.foldable &&
      rare(
        onKey(
          "shift+left",
          "Fold all",
          folding(() => folds.setAll(true)),
        ),
      ),
    page.foldable &&
      rare(
        onKey(
          "shift+right",
          "Unfold all",
          folding(() => folds.setAll(false)),
        ),
      ),
  ];
  return offers.filter((offer) => typeof offer === "object");
}

export function todoListing(shell: Shell, { filter, query = "list", picking, ...rest }: TodoList): Listing {
  const { look } = shell;
  const fetch = (more: BrowseFilter) => shell.backlog[query]({ ...filter, ...shell.reach, limit: Infinity, ...more });
  const selection = new Selection((isSelected) => {
    const where = (todo: Todo) => isSelected(todo) && (filter?.where?.(todo) ?? true);
    return fetch({ where }).todos;
  });
  let typed = "";
  let folds = shell.folds;
  const shown = (): BrowseFilter => ({ typed, isFolded: (id) => folds.has(id) });

  function enterOffer(todo: Todo): Offer {
    if (!picking) return onConfirm(shell, "Actions", () => openMenu(shell, todo, selection.todos()));
    const picked = () => (selection.size > 0 ? selection.todos() : [todo]);
    return onConfirm(shell, "Pick", () => shell.change(() => picking.save(picked())));
  }

  function selectOffers(list: List, todo: Todo): Offer[] {
    if (picking && !picking.takesSeveral) return [];
    const one = onKey("space", "Select", () => {
      selection.toggle([todo]);
      list.moveDown();
    });
    const all = onKey("ctrl+a", "Select all", () => selection.toggle(fetch(shown()).todos));
    return [one, typed ? all : rare(all)];
  }

  function box({ id }: Todo): string {
    if (selection.size === 0) return "";
    return selection.has(id) ? look.paint("accent", "■ ") : look.paint("dim", "□ ");
  }

  function rowsOf(page: Page): Row[] {
    const painter = todoPainter(shell, page, folds);
    return page.todos.map((todo) => ({
      key: todo.id,
      draw: (width) => box(todo) + painter.draw(todo, width - look.width(box(todo))),
      caption: () => painter.caption(todo),
      offers: (list) => [enterOffer(todo), ...selectOffers(list, todo), ...arrowOffers(shell, list, todo, page, folds)],
      preview: previewOf(shell, todo.id),
    }));
  }

  const project = filter?.project === ANY_PROJECT ? undefined : filter?.project;
  return {
    ...rest,
    placeholder: rest.title ? undefined : "Type to filter: words, #tag, @project, !high",
    selection,
    isScoped: filter?.project === undefined,
    isQuestion: picking !== undefined,
    offers: picking ? [] : [addOffer(shell, project), undoOffer(shell)],
    load({ text, ...place }) {
      // A new filter starts unfolded, so that it hides no match.
      if (text !== typed) folds = text ? new Folds() : shell.folds;
      typed = text;
      const page = fetch({ ...shown(), ...place, limit: PAGE_SIZE });
      const { total, position, elsewhere } = page;
      return { rows: rowsOf(page), page: page.page, total, position, elsewhere };
    },
  };
}
