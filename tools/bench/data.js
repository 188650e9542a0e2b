import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { repository, scratch, writeTodos } from "@pi-docket/e2e";

const DAY = 86_400_000;
const WORDS =
  `fix add remove migrate review cache login invoice parser flaky test deploy staging token refresh index export upload retry
  timeout schema config docs search filter sidebar crash memory échappement Größe 検索 設定 проверить مراجعة 🚀 "quoted" C:\\logs <div>`.split(
    /\s+/,
  );
const PROJECTS = Array.from({ length: 24 }, (_, index) => `${WORDS[index]}-service`);

/** A seeded source of numbers below `limit`. Set BENCH_SEED for other data. */
function numbers(seed) {
  let state = seed + Number(process.env.BENCH_SEED ?? 0);
  return (limit) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/** Todos with varied text in several scripts. Live ones are recent enough that a start has no housekeeping to do. */
function makeTodos(count, { archived = false, blockers = true } = {}) {
  const below = numbers(count + Number(archived));
  const oneOf = (list) => list[below(list.length)];
  const words = (length) => Array.from({ length }, () => oneOf(WORDS)).join(" ");
  const ids = Array.from(
    { length: count },
    () => `td-${Array.from({ length: 8 }, () => oneOf("0123456789abcdefghjkmnpqrstvwxyz")).join("")}`,
  );
  const todos = ids.map((id, index) => {
    const status = oneOf(
      archived
        ? ["done", "done", "cancelled"]
        : ["open", "open", "open", "open", "open", "in_progress", "parked", "done"],
    );
    const at = new Date(Date.now() - below(archived ? 900 * DAY : 5 * DAY)).toISOString();
    return {
      id,
      title: words(3 + below(8)),
      notes: below(3) ? "" : Array.from({ length: 1 + below(4) }, () => words(4 + below(12))).join("\n"),
      project: oneOf(PROJECTS),
      tags: [...new Set(words(below(3)).split(" "))].filter(Boolean),
      priority: oneOf(["low", "med", "med", "high", "critical"]),
      status,
      createdAt: at,
      updatedAt: at,
      closedAt: ["done", "cancelled"].includes(status) ? at : null,
      ...(index > 0 && below(20) === 0 && blockers && { blockedBy: [ids[below(index)]] }),
      ...(below(20) === 0 && { due: new Date(Date.now() + (below(30) - 5) * DAY).toISOString() }),
    };
  });
  return archived ? todos : withParts(todos);
}

/** One todo in 50 has the next five as its parts. */
function withParts(todos) {
  return todos.map((todo, index) => {
    const parent = todos[index - (index % 50)];
    const isPart = todo !== parent && index % 50 <= 5 && parent.status === "open" && !todo.blockedBy;
    return isPart ? { ...todo, parent: parent.id, project: parent.project } : todo;
  });
}

/** Ties half of the projects to repositories, and gives a checkout of the first. */
export function checkoutFor(dir) {
  const at = new Date().toISOString();
  const projects = PROJECTS.slice(0, PROJECTS.length / 2).map((name) => ({
    name,
    maxOpen: null,
    createdAt: at,
    updatedAt: at,
    repositories: [`example.com/acme/${name}`],
  }));
  writeFileSync(join(dir, "projects.json"), JSON.stringify({ version: 1, updatedAt: at, projects }));
  return repository(join(scratch(), PROJECTS[0]), { origin: `https://example.com/acme/${PROJECTS[0]}.git` });
}

/** A store as another program left it. `pick` gives the ids of open todos that have no links, in turn. */
export function makeStore(live, archived = 0, dir = scratch(), options = {}) {
  const todos = writeTodos(dir, makeTodos(live, options));
  if (archived) writeTodos(dir, makeTodos(archived, { archived: true }), "todo-archive.json");
  const parents = new Set(todos.map(({ parent }) => parent));
  const free = todos.filter(
    ({ id, status, blockedBy, parent }) => status === "open" && !blockedBy && !parent && !parents.has(id),
  );
  let turn = 0;
  return { dir, todos, project: free[0].project, pick: () => free[(turn++ * 7919) % free.length].id };
}

/** A Markdown plan with a heading for every 20 steps. */
export const makeChecklist = (steps) =>
  `# Plan\n${makeTodos(steps)
    .map(
      ({ title, status }, index) =>
        `${index % 20 ? "" : `\n## Part ${index / 20}\n\n`}- [${status === "done" ? "x" : " "}] ${title}\n`,
    )
    .join("")}`;
