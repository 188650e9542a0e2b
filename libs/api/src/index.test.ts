import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "@pi-docket/e2e";
import * as api from ".";

const manual = ["library.md", "import-export.md"].map((page) => readFileSync(join(ROOT, "docs", page), "utf8")).join();

test("the stable surface has nothing that the manual does not name", () => {
  const names = [...Object.keys(api), ...Object.keys(api.openBacklog())];
  expect(names.filter((name) => !new RegExp(`[\`.]${name}[\`(]`).test(manual))).toEqual([]);
});
