import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_DIR = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

function noticeOf(dir) {
  const { name, version, license } = JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
  const files = readdirSync(dir).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is in a bundle, but has no licence file to ship with it.`);
  const texts = files.map((file) => readFileSync(join(dir, file), "utf8").trim());
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

/** An esbuild plugin that sees whose code ends up in the bundles, and the text of their licences. */
export function collectNotices() {
  const dirs = new Set();
  const record = ({ metafile }) => {
    for (const { inputs } of Object.values(metafile?.outputs ?? {})) {
      for (const [path, { bytesInOutput }] of Object.entries(inputs)) {
        const [dir] = PACKAGE_DIR.exec(path) ?? [];
        if (dir && bytesInOutput > 0) dirs.add(dir);
      }
    }
  };
  const heading = "Docket's bundles include code from these packages, under these licences.";
  return {
    plugin: { name: "notices", setup: (esbuild) => esbuild.onEnd(record) },
    text: () => `${[heading, ...[...dirs].sort().map(noticeOf)].join(`\n\n${"-".repeat(80)}\n\n`)}\n`,
  };
}
