import { fold } from "@pi-docket/domain";
import type { Selection } from "./selection";
import type { Offer } from "./shell";

export const PAGE_SIZE = 50;

/** What a row's offers can do to their list. */
export interface List {
  refresh(goTo?: string): void;
  moveDown(): void;
}

export interface Row {
  /** Tells the row from the others, across refreshes. */
  key: string;
  /** What `pageOfRows` filters it by, when that is not its key. */
  text?: string;
  draw(width: number): string;
  caption?(): string;
  /** The first is also what a click on the row at the cursor does. */
  offers(list: List): Offer[];
  /** Shown beside the list in a wide terminal. */
  preview?(width: number): string[];
}

export interface RowPage {
  rows: Row[];
  page: number;
  total: number;
  /** The place of the row that `around` asked for, if there is one. */
  position?: number;
  /** How many more there are in other repositories. */
  elsewhere?: number;
  /** Shown beside the filter, in place of the position. */
  summary?: string;
}

export interface PageRequest {
  text: string;
  page: number;
  /** The key of a row whose page is wanted instead, if there is such a row. */
  around?: string;
}

/** What a list shows. Rows are fetched a page at a time, so a long list costs no more than a short one. */
export interface Listing {
  /** Shown before the filter, for a list that is a part of its tab. */
  title?: string;
  empty: string;
  /** Shown in the filter while it is empty. */
  placeholder?: string;
  /** These two are as for a `Screen`. */
  isQuestion?: boolean;
  isScoped?: boolean;
  selection?: Selection;
  offers: Offer[];
  load(request: PageRequest): RowPage;
}

/** A page of rows that are all at hand. */
export function pageOfRows(all: readonly Row[], request: PageRequest): RowPage {
  const words = fold(request.text).split(/\s+/);
  const rows = all.filter(({ key, text = key }) => words.every((word) => fold(text).includes(word)));
  const index = rows.findIndex(({ key }) => key === request.around);
  const position = index < 0 ? undefined : index;
  const page = position === undefined ? request.page : pageOf(position);
  return { rows: rows.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE), page, position, total: rows.length };
}

export const pageOf = (index: number): number => Math.floor(index / PAGE_SIZE) + 1;
