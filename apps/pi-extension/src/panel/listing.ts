import { fold } from "@pi-docket/domain";
import type { Offer } from "./shell";

export const PAGE_SIZE = 50;

export interface Row {
  /** Tells the row from the others, across refreshes. */
  key: string;
  draw(width: number): string;
  caption?(): string;
  /** The first is also what a click on the selected row does. */
  actions(): Offer[];
  /** Shown beside the list in a wide terminal. */
  preview?(width: number): string[];
}

export interface RowPage {
  rows: Row[];
  page: number;
  total: number;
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
  scope?: string;
  empty: string;
  actions: Offer[];
  load(request: PageRequest): RowPage;
}

/** A page of rows that are all at hand, filtered by their keys. */
export function pageOfRows(all: readonly Row[], { text, page: asked, around }: PageRequest): RowPage {
  const words = fold(text).split(/\s+/);
  const rows = all.filter(({ key }) => words.every((word) => fold(key).includes(word)));
  const position = rows.findIndex(({ key }) => key === around);
  const page = position < 0 ? asked : pageOf(position);
  return { rows: rows.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE), page, total: rows.length };
}

export const pageOf = (index: number): number => Math.floor(index / PAGE_SIZE) + 1;
