import { chmodSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runDocket, scratch } from "../src";

function setUp() {
  const dir = scratch();
  const temporary = scratch();
  const cache = join(temporary, `docket-code-${process.getuid()}`);
  const list = async () => (await runDocket(["list", "--json"], { dir, env: { TMPDIR: temporary } })).stdout;
  const files = () => readdirSync(cache).map((name) => join(cache, name));
  return { cache, list, files };
}

test("a verb's compiled code is saved once, and made again when it is damaged", async () => {
  const { list, files } = setUp();
  const first = await list();
  const inodes = () => files().map((file) => statSync(file).ino);
  const saved = inodes();
  expect(saved).not.toEqual([]);
  expect(await list()).toBe(first);
  expect(inodes()).toEqual(saved);

  for (const file of files()) writeFileSync(file, "damaged");
  expect(await list()).toBe(first);
  expect(files().filter((file) => statSync(file).size < 100)).toEqual([]);
});

test("a folder that others can write to is not used", async () => {
  const { cache, list, files } = setUp();
  mkdirSync(cache);
  chmodSync(cache, 0o777);
  expect(JSON.parse(await list()).total).toBe(0);
  expect(files()).toEqual([]);
});
