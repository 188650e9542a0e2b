/** Which todos have their parts hidden. */
export class Folds {
  private byDefault = false;
  private readonly exceptions = new Set<string>();

  has(id: string): boolean {
    return this.byDefault !== this.exceptions.has(id);
  }

  toggle(id: string): void {
    if (!this.exceptions.delete(id)) this.exceptions.add(id);
  }

  setAll(isFolded: boolean): void {
    this.byDefault = isFolded;
    this.exceptions.clear();
  }
}
