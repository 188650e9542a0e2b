import type { Action } from "../action";
import { SYNC_ACTIONS } from "../sync";
import { add } from "./adding";
import { agents } from "./agents";
import { cancel, complete, next, note, park, restore, start, stop, undo, update } from "./changing";
import { exportTodos, importTodos } from "./exchange";
import { all, archive, finished, list, parked, ready, search } from "./listing";
import { capProject, projects, renameProject } from "./projects";
import { clear, prune } from "./pruning";
import { get, history } from "./showing";
import { config, context, doctor, getSetting, health, path, setSetting } from "./upkeep";

/** Every action on the backlog, in the order in which help lists them. */
export const TODO_ACTIONS = {
  list,
  all,
  ready,
  parked,
  finished,
  archive,
  search,
  get,
  history,
  agents,
  add,
  update,
  start,
  stop,
  next,
  note,
  complete,
  cancel,
  park,
  restore,
  undo,
  prune,
  clear,
  importTodos,
  exportTodos,
  ...SYNC_ACTIONS,
  health,
  projects,
  renameProject,
  capProject,
  config,
  getSetting,
  setSetting,
  context,
  doctor,
  path,
} satisfies Record<string, Action>;
