// A preload that calls `globalThis.onFileStep(call, path)` before each change to a file, and in the middle of each
// write. The hook can then throw, sleep or kill the process, at any step and with no help from the product.
const fs = require("node:fs");

const paths = new Map();
const step = (call, file) => globalThis.onFileStep?.(call, paths.get(file) ?? String(file));
const { openSync, writeFileSync } = fs;

fs.openSync = (path, flags = "r", mode) => {
  if (flags !== "r") step("open", path);
  const fd = openSync(path, flags, mode);
  paths.set(fd, String(path));
  return fd;
};

fs.writeFileSync = (file, content, options) => {
  if (typeof file !== "number") return writeFileSync(file, content, options);
  const bytes = Buffer.from(content);
  for (const half of [bytes.subarray(0, bytes.length >> 1), bytes.subarray(bytes.length >> 1)]) {
    step("write", file);
    writeFileSync(file, half);
  }
};

for (const call of ["fsync", "fdatasync", "rename", "rm", "truncate"]) {
  const real = fs[`${call}Sync`];
  fs[`${call}Sync`] = (file, ...rest) => {
    step(call, file);
    return real(file, ...rest);
  };
}

// The store replaces its files with the lock addon's swap, which is a rename too.
const { dlopen } = process;
process.dlopen = (module, ...rest) => {
  dlopen.call(process, module, ...rest);
  const { swapSync } = module.exports;
  if (!swapSync) return;
  module.exports.swapSync = (from, to) => {
    step("rename", from);
    return swapSync(from, to);
  };
};

require("node:module").syncBuiltinESMExports();

/** An error as Node throws it for a failed system call. */
globalThis.systemError = (code) => {
  const [, text] = [...require("node:util").getSystemErrorMap().values()].find(([name]) => name === code);
  return Object.assign(new Error(`${code}: ${text}, injected`), { code });
};
