#!/usr/bin/env node
// Compiling is most of what a command costs, so each verb's compiled code is kept for its next run. Node's own compile
// cache is made before the code has run, and so lacks nearly every function. Node 20 has none.
const fs = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { Script } = require("node:vm");

/** The MCP server is a bundle of its own, so that no other verb loads the SDK. */
const PROGRAM = process.argv.length === 3 && process.argv[2] === "mcp" ? "mcp" : "cli";
const BUNDLE = join(__dirname, "../../dist", PROGRAM);
const verb = /^[a-z]{1,12}$/.exec(process.argv[2] ?? "list")?.[0] ?? "other";
const modules = new Map();

/** The cache only saves time, so a command goes on without it. */
function ifPossible(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** What is in the folder is run, so it must be this user's alone. */
function privateFolder() {
  const uid = process.getuid?.();
  const dir = join(tmpdir(), `docket-code-${uid ?? "cache"}`);
  if (!fs.existsSync(dir)) fs.mkdirSync(dir, { mode: 0o700 });
  const stat = fs.lstatSync(dir);
  return uid === undefined || (stat.isDirectory() && stat.uid === uid && (stat.mode & 0o077) === 0) ? dir : undefined;
}

const cacheDir = process.env.NODE_DISABLE_COMPILE_CACHE ? undefined : ifPossible(privateFolder);

function compile(filename) {
  const { ino, size, ctimeMs } = fs.statSync(filename);
  const source = `(function (module, exports, require, __filename) {${fs.readFileSync(filename, "utf8")}\n})`;
  if (!cacheDir) return new Script(source, { filename });

  const cacheFile = join(cacheDir, `${process.version}-${process.arch}-${verb}-${modules.size}`);
  const header = `${ino} ${size} ${ctimeMs}`.padEnd(64);
  const saved = ifPossible(() => fs.readFileSync(cacheFile));
  const cachedData = saved?.toString("latin1", 0, header.length) === header ? saved.subarray(header.length) : undefined;
  const script = new Script(source, { filename, cachedData });
  function save() {
    const temporary = `${cacheFile}.${process.pid}`;
    fs.writeFileSync(temporary, Buffer.concat([Buffer.from(header), script.createCachedData()]));
    fs.renameSync(temporary, cacheFile);
  }
  if (!cachedData || script.cachedDataRejected) process.once("exit", (code) => code === 0 && ifPossible(save));
  return script;
}

/** The bundle's `require`, which is for Node's modules and its own chunks. */
function load(name) {
  if (!name.startsWith("./")) return require(name);
  if (!modules.has(name)) {
    const filename = join(BUNDLE, name);
    const run = compile(filename).runInThisContext();
    const module = { exports: {} };
    modules.set(name, module);
    run(module, module.exports, load, filename);
  }
  return modules.get(name).exports;
}

if (fs.existsSync(BUNDLE)) load(`./${PROGRAM}.cjs`);
else {
  console.error(`docket: Docket is not built yet. Run npm install in ${join(BUNDLE, "../..")}.`);
  process.exitCode = 1;
}
