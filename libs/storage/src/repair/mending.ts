import { isDeepStrictEqual } from "node:util";
import { type Edit, type Item, setOrDelete } from "../collections";
import { applyEdit } from "./merge";

/** A file's records, with the edits that are made to them on the way to what it should hold. */
export class Mending {
  /** The edits that the journal does not have yet. */
  readonly merged = new Map<string, Edit<Item>>();
  isChanged = false;

  constructor(readonly byKey: Map<string, Item>) {}

  /** Makes an edit that is in the journal. */
  replay(edit: Edit<Item>): void {
    const current = this.byKey.get(edit.key) ?? null;
    const after = applyEdit(current, edit);
    if (isDeepStrictEqual(current, after)) return;
    setOrDelete(this.byKey, edit.key, after);
    this.isChanged = true;
  }

  /** Makes an edit, and keeps it for the journal. */
  merge(edit: Edit<Item>): void {
    const { key } = edit;
    const current = this.byKey.get(key) ?? null;
    this.replay(edit);
    const after = this.byKey.get(key) ?? null;
    const { before } = this.merged.get(key) ?? { before: current };
    if (after !== current) this.merged.set(key, { key, before, after });
  }
}
