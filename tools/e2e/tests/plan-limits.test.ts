// Checklists that are costly to read, in a pi with little memory. Quadratic work would pass the harness's deadline.
import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createWorld, planCall } from "../src";

const fill = (text, bytes = 2_000_000) => text.repeat(Math.floor(bytes / Buffer.byteLength(text)));
const under60KbHeadings = (count) =>
  `# ${fill("t ", 60_000)}\n## ${fill("g ", 60_000)}\n${"- [ ] Item\n".repeat(count)}`;

const CASES = [
  ["a long heading", under60KbHeadings(2000), "0/2000"],
  ["a long heading and too many items", under60KbHeadings(5000), "5000 steps are over the limit of 2000"],
  ["a box that never closes", `- [ ] A\n- [${fill(" ")}`, "no checkbox: 1"],
  [
    "front matter that never closes",
    `---\n${fill("# a: bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb\n")}- [ ] A`,
    "0/1",
  ],
  ["emphasis within emphasis", fill(`- [ ] ${"*".repeat(2000)}a${"*".repeat(2000)}\n`), "0/499"],
  ["a letter with a million accents", `- [ ] a${fill("\u0301\u0316")}`, "0/1"],
  ["bullets within bullets", fill("- - - - - - - - a\n"), "100,000 list items"],
  ["a long, deep quote", `${">".repeat(90)} a\n${"b\n".repeat(190_000)}`, "nested quotes"],
  ["nothing but line breaks", fill("\n"), "200,000 lines"],
];

test("a costly checklist is loaded or refused, and the session stays small", async () => {
  const { model, sandbox, startPi } = await createWorld();
  const pi = await startPi({ env: { NODE_OPTIONS: "--max-old-space-size=300" } });
  const path = join(sandbox.cwd, "tasks.md");
  const load = async () => {
    model.push(planCall.load({ path }), "Seen.");
    return (await pi.prompt("Load it")).toolResults[0].text;
  };

  for (const [name, text, expected] of CASES) {
    writeFileSync(path, text);
    expect([name, await load()]).toEqual([name, expect.stringContaining(expected)]);
  }
  truncateSync(path, 100_000_000);
  expect(await load()).toContain("limit of 2 MB");

  const { entries } = await pi.send("get_entries");
  expect(JSON.stringify(entries).length).toBeLessThan(20_000_000);
});
