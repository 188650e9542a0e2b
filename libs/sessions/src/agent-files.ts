// Each live agent has `agents/<actor's hash>-<random>.json`, and holds the kernel's lock on the `.lock` beside it, so a
// free lock means that it has ended, even by a crash. The lock file's time is that of its last activity.
import { statSync } from "node:fs";
import { join } from "node:path";
import { isObject, shortHash } from "@pi-docket/domain";
import type { PlanProgress } from "@pi-docket/plan";
import { AGENTS_FOLDER, isLocked, listFolder } from "@pi-docket/storage";
import { readRecord, removeRecord } from "./record-files";

export interface AgentRecord {
  /** Who its changes and claims are by, such as a pi session's id. */
  actor: string;
  /** Such as `pi@fix-login`. No two live agents have the same. */
  name: string;
  project?: string;
  branch?: string;
  /** The root of its worktree, or its folder outside a repository. */
  worktree: string;
  /** The actor of the agent that started it. */
  parent?: string;
  plan?: PlanProgress;
}

export interface LiveAgent extends AgentRecord {
  /** When it last did anything, in milliseconds. */
  activeAt: number;
}

export const agentsFolder = (storeDir: string): string => join(storeDir, AGENTS_FOLDER);

export const prefixFor = (actor: string): string => `${shortHash(actor)}-`;

const isRecord = (value: unknown): value is AgentRecord =>
  isObject(value) && [value.actor, value.name, value.worktree].every((text) => typeof text === "string");

/** The paths, without their extension, of the agents that are or were here. */
function stemsIn(storeDir: string, prefix = ""): string[] {
  const folder = agentsFolder(storeDir);
  const stems = listFolder(folder).flatMap((file) => /^\w+-\w+(?=\.(?:json|lock))/.exec(file) ?? []);
  return [...new Set(stems)].filter((stem) => stem.startsWith(prefix)).map((stem) => join(folder, stem));
}

/** The live agents as they recorded themselves, the most recently active first. It writes nothing. */
export function readAgents(storeDir: string, actor?: string): LiveAgent[] {
  const agents = stemsIn(storeDir, actor === undefined ? "" : prefixFor(actor)).flatMap((stem) => {
    // The record is written after the lock is taken, so looking never gets in a joining agent's way.
    const record = readRecord(stem)?.content;
    if (!isRecord(record) || !isLocked(`${stem}.lock`)) return [];
    const lock = statSync(`${stem}.lock`, { throwIfNoEntry: false });
    return lock ? [{ ...record, activeAt: lock.mtimeMs }] : [];
  });
  return agents.sort((a, b) => b.activeAt - a.activeAt);
}

/** Only under the folder's lock: an agent that is joining has a file before it has the lock on it. */
export function removeDeadAgents(storeDir: string): void {
  for (const stem of stemsIn(storeDir)) if (!isLocked(`${stem}.lock`)) removeRecord(stem);
}
