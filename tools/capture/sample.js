import { openBacklog } from "../../dist/index.js";

const DAY = 24 * 60 * 60 * 1000;

const RETRY_NOTES = `A failed delivery is dropped after **one** try.

- back off: 1 s, 10 s, 1 min, 10 min
- send the same \`Idempotency-Key\` each time
- after the last try, move it to \`dead_letters\``;

/** Fills the store in `dir` with an invented backlog, as if over the last months. */
export function fillSample(dir) {
  const daysAgo = (days) => openBacklog({ dir, clock: () => new Date(Date.now() - days * DAY) });
  const add = (days, project, priority, title, rest) => daysAgo(days).add({ project, priority, title, ...rest }).id;

  const finished = [
    [70, "harbor-api", "Move sessions to Postgres"],
    [64, "harbor-api", "Drop the v1 endpoints"],
    [41, "kite-app", "Ask for location only when needed"],
    [33, "harbor-api", "Rotate the signing keys"],
    [12, "docs", "Write the quick start"],
    [2, "kite-app", "Fix the crash on an empty route"],
  ];
  for (const [days, project, title] of finished) daysAgo(days).complete(add(days + 3, project, "med", title));
  daysAgo(1).prune();

  const retry = add(3, "harbor-api", "high", "Retry failed webhooks with backoff", { tags: ["webhooks"] });
  daysAgo(2).update(retry, { notes: RETRY_NOTES, due: "5d" });
  daysAgo(0.02).start(retry);
  add(2, "harbor-api", "high", "Alert when the dead-letter queue grows", { blockedBy: [retry] });
  const parts = [
    "Map the plans to prices",
    "Import the customers",
    "Switch the invoices over",
    "Close the old account",
  ];
  const [billing, mapping, importing, switching] = daysAgo(4).addMany(
    parts.map((title) => ({ title })),
    {
      under: { project: "harbor-api", priority: "high", title: "Move billing to the new provider", tags: ["billing"] },
    },
  );
  daysAgo(3).complete(mapping.id);
  daysAgo(3).update(switching.id, { blockedBy: [importing.id] });
  for (const title of ["Copy the saved cards", "Match the tax ids"])
    add(3, "harbor-api", "med", title, { parent: importing.id });
  daysAgo(3).update(billing.id, { notes: "The old contract ends in March." });
  add(6, "harbor-api", "critical", "Renew the staging TLS certificate", { due: "4d" });
  add(5, "kite-app", "high", "Login loops after a password reset", { notes: "Only on Android." });
  add(9, "kite-app", "med", "Cache forecasts for offline use");
  add(4, "docs", "med", "Document the rate-limit headers");
  add(1, "harbor-api", "med", "Paginate the invoices endpoint", { notes: "Use a cursor." });
  add(0.5, "kite-app", "med", "Show gusts on the wind chart", { due: "12d" });
  add(7, "docs", "low", "Add a page on self-hosting");
  add(6, "harbor-api", "low", "Remove the unused feature flags", { tags: ["debt"] });
  add(23, "harbor-api", "low", "Replace the hand-written date parser", { tags: ["debt"] });
  add(8, "kite-app", "low", "Dark mode for the settings screen");
  add(0.2, "", "low", "Book the room for the release review");
  add(10, "kite-app", "low", "Offline map tiles", { until: "30d" });
  add(11, "docs", "low", "Translate the guide", { status: "parked" });
}
