import { bareRemote, git, scratch } from "@pi-docket/e2e";
import { EVERYDAY, usedStore } from "./cli.js";
import { count, docket, medians, node, printRatios, printTable, run, timed } from "./measure.js";

const manual = (dir) => docket(dir, ["config", "set", "sync.auto", "false"]);

/** A store that is in step with a remote of its own. */
function syncedStore(live, archived) {
  const store = { ...usedStore(live, archived), remote: bareRemote() };
  manual(store.dir);
  docket(store.dir, ["sync", "init", store.remote]);
  return store;
}

const changeIn = ({ dir, pick }) => docket(dir, ["note", pick(), "Tried again"]);

const sendTrial = (store) =>
  timed(
    () => docket(store.dir, ["sync"]),
    () => changeIn(store),
  );

/** Another machine takes in one change. */
function receiveTrial(store) {
  const other = scratch();
  docket(other, ["sync", "init", store.remote]);
  return timed(
    () => docket(other, ["sync"]),
    () => {
      changeIn(store);
      docket(store.dir, ["sync"]);
    },
  );
}

/** Git alone, on a copy of the store's branch: fetch, commit a change to one file with fast-import, and push. */
function gitTrial(store) {
  const remote = bareRemote();
  const mirror = bareRemote();
  git(store.remote, "push", remote, "docket");
  const text = git(remote, "show", "docket:todos/00.jsonl");
  let serial = 0;
  return timed(() => {
    const data = `${text}${serial++}\n`;
    const commit = `commit refs/heads/docket\ncommitter Bench <bench@example.com> 0 +0000\ndata 0\nfrom refs/fetched\n`;
    const input = `${commit}M 100644 inline todos/00.jsonl\ndata ${Buffer.byteLength(data)}\n${data}\n`;
    run("git", ["fetch", "--quiet", remote, "+docket:refs/fetched"], { cwd: mirror });
    run("git", ["fast-import", "--quiet"], { cwd: mirror, input });
    run("git", ["push", "--quiet", remote, "docket"], { cwd: mirror });
  });
}

function firstSyncRow([live, archived]) {
  const { dir } = usedStore(live, archived);
  const remote = bareRemote();
  const seconds = (store) => timed(() => docket(store, ["sync", "init", remote]))() / 1000;
  return [`${count(live)} live, ${count(archived)} archived`, seconds(dir), seconds(scratch())];
}

/** With `sync.auto`, so that each add starts a background sync. That one has ended before the next trial. */
function automaticAddTrial() {
  const store = usedStore(1000);
  docket(store.dir, ["sync", "init", bareRemote()]);
  const add = timed(() => docket(store.dir, EVERYDAY.add()));
  return async () => {
    const time = add();
    await new Promise((resolve) => setTimeout(resolve, 400));
    return time;
  };
}

export async function sync() {
  const small = syncedStore(1000, 0);
  const large = syncedStore(1000, 100_000);
  const off = usedStore(1000);
  const times = await medians(
    {
      bare: timed(() => node(["-e", "0"])),
      git: gitTrial(small),
      send: sendTrial(small),
      sendLarge: sendTrial(large),
      receive: receiveTrial(syncedStore(1000, 0)),
      addOff: timed(() => docket(off.dir, EVERYDAY.add())),
      addOn: automaticAddTrial(),
    },
    21,
  );
  printRatios("Sync of one change with a local remote, 1,000 live (ms)", [
    ["send, beside `node -e 0` plus git's fetch, commit and push", times.send, times.bare + times.git, 1.5],
    ["send with 100,000 archived, beside none", times.sendLarge, times.send, 1.5],
  ]);
  printTable(
    "Other work with sync on, 1,000 live (ms)",
    ["Work", "Time"],
    [
      ["receive one change", times.receive],
      ["add, which starts a background sync", times.addOn],
      ["add with sync off", times.addOff],
    ],
  );
  const sizes = [
    [100, 0],
    [1000, 0],
    [10_000, 0],
    [10_000, 100_000],
  ];
  printTable("A first sync (s)", ["Store", "To an empty remote", "To an empty store"], sizes.map(firstSyncRow));
}
