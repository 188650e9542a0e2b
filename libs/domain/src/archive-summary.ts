/** What the rest of Docket may know about the archive without reading it. */
export interface ArchiveSummary {
  total: number;
  /** The name is empty for todos with no project. */
  projects: readonly { name: string; total: number; done: number }[];
  /** How many archived todos were closed before `time`, in milliseconds since 1970. */
  closedBefore(time: number): number;
}
