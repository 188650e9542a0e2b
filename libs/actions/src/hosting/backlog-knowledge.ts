import type { Backlog } from "@pi-docket/backlog";
import { type Knowledge, knowledgeFrom, type Told } from "@pi-docket/prompt";

/** The last transaction before `time`. */
function seqBefore(backlog: Backlog, time: Date): number {
  const limit = time.toISOString();
  return backlog.context().store.read((view) => {
    for (const { at, seq } of view.entriesAfter(0)) if (at < limit) return seq;
    return 0;
  });
}

/** What one model has been told about the backlog, for a host with no session log to read that back from. */
export class BacklogKnowledge {
  private known: Knowledge = knowledgeFrom([]);

  constructor(private readonly backlog: Backlog) {}

  /** The block, the date and the project. What others changed after `newsSince` will be told again. */
  opening(newsSince?: Date): string {
    const { text, told } = this.backlog.opening();
    this.learn(newsSince ? { ...told, seq: seqBefore(this.backlog, newsSince) } : told);
    return text.trimEnd();
  }

  /** What the model does not know yet, which never includes its own changes. Each piece is given once. */
  takeNews(): string | undefined {
    this.learn(this.backlog.toldByOwnChanges(this.known));
    const news = this.backlog.newsFor(this.known);
    this.learn(news?.told);
    // Otherwise each call would read all of the model's own changes again.
    this.known.seq = Math.max(this.known.seq, this.known.ownSeq);
    return news?.text;
  }

  private learn(told: Told | undefined): void {
    if (told) this.known = knowledgeFrom([{ ...this.known, rows: [...this.known.rows] }, told]);
  }
}
