// The person's commands on sync. The model's tool has none of them.
import { flagParameter, optional, PERSON, plural, quoted, textParameter, TodoError } from "@pi-docket/domain";
import type { Synced } from "@pi-docket/sync";
import * as Type from "@sinclair/typebox";
import type { Action, Caller } from "../action";
import { loadSync, type SyncLib } from "./load";

/** The texts are loaded with sync, so each action gives its own beside its data. */
type SyncReply = {
  data: unknown;
  text: string;
  failed?: boolean;
};

interface SyncAction<Input extends Type.TObject> extends Pick<Action, "verb" | "summary" | "operands"> {
  verb: string;
  input: Input;
  run(lib: SyncLib, caller: Caller, input: Type.Static<Input>): Promise<SyncReply>;
}

const defineSyncAction = <Input extends Type.TObject>(
  action: SyncAction<Input>,
): Action<Caller, Input, Promise<SyncReply>> => ({
  ...action,
  name: action.verb.replace(" ", "_"),
  run: async (caller, input) => action.run(await loadSync(), caller, input),
  text: ({ text }) => text,
  json: ({ data }) => data,
  failed: ({ failed = false }) => failed,
});

const Branch = textParameter({ description: "The branch; docket by default", valueName: "name" });

const optionsOf = ({ host }: Caller) => ({ signal: host.signal, onProgress: host.progress });

const syncedReply = (lib: SyncLib, data: Synced, ...heading: string[]): SyncReply => ({
  data,
  text: [...heading, lib.syncedText(data)].join("\n"),
  failed: data.remotes.some(({ error }) => error !== undefined),
});

/** Where todos go is for the person to say. */
function assertPerson({ backlog, host }: Caller, verb: string[], url: string | undefined, branch?: string): void {
  if (!host.isAgent && backlog.reader().actor === PERSON) return;
  const command = [...verb, ...(url ? [url] : []), ...(branch ? ["--branch", branch] : [])];
  throw new TodoError("SYNC", "Nothing was sent: only the user can name a remote, in their own terminal.", command);
}

const sync = defineSyncAction({
  verb: "sync",
  summary: "Sync with your other machines and your team now",
  input: Type.Object({}),
  run: async (lib, caller) => syncedReply(lib, await lib.sync(caller.backlog.context(), optionsOf(caller))),
});

const syncInit = defineSyncAction({
  verb: "sync init",
  summary: "Keep the whole backlog on a branch of your own git remote, or join it",
  operands: "<url>",
  input: Type.Object({ url: textParameter(), ...optional({ branch: Branch }) }),
  async run(lib, caller, { url, branch }) {
    const address = lib.readAddress(url, branch, caller.host.cwd);
    assertPerson(caller, ["sync", "init"], address.url, branch);
    const synced = await lib.initSync(caller.backlog.context(), address, optionsOf(caller));
    return syncedReply(lib, synced, "Sync is on. The same command joins from another machine.");
  },
});

const syncStatus = defineSyncAction({
  verb: "sync status",
  summary: "Show what is unsent, the last success and the last error",
  input: Type.Object({}),
  async run(lib, { backlog, host }) {
    const data = await lib.syncStatus(backlog.context());
    return { data, text: lib.statusText(data, host.program) };
  },
});

const syncOff = defineSyncAction({
  verb: "sync off",
  summary: "Stop syncing the backlog, and keep every todo here",
  input: Type.Object({}),
  async run(lib, caller) {
    const data = await lib.stopSync(caller.backlog.context(), optionsOf(caller));
    return { data, text: lib.stoppedText(data) };
  },
});

const share = defineSyncAction({
  verb: "share",
  summary: "Keep this repository's project on a branch of its origin, for your team",
  operands: "[url]",
  input: Type.Object(
    optional({ url: textParameter(), branch: Branch, yes: flagParameter("Do not ask", { short: "y" }) }),
  ),
  async run(lib, caller, { url, branch, yes }) {
    const { backlog, host } = caller;
    const named = url === undefined ? undefined : lib.readAddress(url, branch, host.cwd).url;
    assertPerson(caller, ["share"], named, branch);
    const preview = lib.previewShare(backlog.context(), { url: named, branch });
    const what = `${plural(preview.todos, "todo")} of ${quoted(preview.project)}`;
    const body =
      `${what} will go to ${lib.addressText(preview)}, notes included, and so will later ones. ` +
      "Whoever can read that repository can read them, and whoever can push to it can change or destroy them.";
    if (!yes && !host.confirm) throw new TodoError("SYNC", `${body} Nothing was sent: add --yes to go ahead.`);
    if (!yes && !(await host.confirm?.(`Share ${what}?`, body)))
      return { data: { remotes: [], news: [] }, text: "Nothing was sent." };
    const synced = await lib.share(backlog.context(), preview, optionsOf(caller));
    return syncedReply(lib, synced, `Sharing ${quoted(preview.project)}. Teammates join with the same command.`);
  },
});

const shareOff = defineSyncAction({
  verb: "share off",
  summary: "Stop sharing a project, and keep its todos here",
  operands: "[project]",
  input: Type.Object(optional({ project: textParameter() })),
  async run(lib, caller, { project }) {
    const data = await lib.stopSharing(caller.backlog.context(), project, optionsOf(caller));
    return { data, text: lib.stoppedText(data) };
  },
});

export const SYNC_ACTIONS = { sync, syncInit, syncStatus, syncOff, share, shareOff };
