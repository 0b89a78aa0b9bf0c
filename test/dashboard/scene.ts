import { EMPTY_TALLY } from "../../src/core/ledger/tally.ts";
import { tick } from "../../src/core/tick.ts";
import { serveDashboard } from "../../src/dashboard/serve.ts";
import {
  ago,
  claim,
  implementing,
  NOW,
  queued,
  reviewed,
  snapshotOf,
  TODAY,
  verdict,
} from "../core/builders.ts";

export const TOKEN = "a-token-for-the-tests";
export const MARKUP = `<img src=x onerror="document.title='run'"><script>document.title='run'</script>`;

const spend = (usd) => ({ usd, outputTokens: 900, unpricedTokens: 0, estimated: false });

const HISTORY = [
  { kind: "picked-up", by: "writer" },
  { kind: "task-started", task: "a", role: "implement" },
  {
    kind: "task-ended",
    task: "a",
    role: "implement",
    model: "opus",
    outcome: "built",
    usd: 1.2,
    outputTokens: 900,
  },
  { kind: "pull-opened", pull: 102 },
  { kind: "handed-over", reason: "merge-ready" },
].map((moment, index) => ({ ...moment, id: index + 1, at: ago(90 - 12 * index) }));

const SPEND = { usd: 1.2, outputTokens: 0, unpricedTokens: 0, estimated: false };
const COMPARISON = {
  picked: { id: 1 },
  attempts: [
    {
      id: 1,
      rank: 1,
      state: "picked",
      engine: "claude",
      check: "passed",
      size: { files: 2, added: 40, removed: 3 },
      verdicts: [{ role: "review-code", verdict: "pass", findings: 0 }],
      spend: SPEND,
    },
    {
      id: 2,
      state: "stopped",
      stop: "question",
      engine: "codex",
      verdicts: [],
      spend: SPEND,
      summary: "<img src=x>",
    },
  ],
};

const ROUTE = {
  name: "planned",
  steps: [
    { id: "plan", state: "done", what: "planner" },
    { id: "sign-off", state: "skipped", what: "approval", by: "writer" },
    { id: "build", state: "running", what: "implement" },
    { id: "announce", state: "pending", what: "comment" },
  ],
};

function days() {
  const entries = Array.from({ length: 24 }, (_, back) => {
    const merged = (back * 5 + 3) % 7;
    const spending = [
      { role: "implement", model: "opus", tasks: merged + 1, usd: merged * 1.4 + 1, outputTokens: 900 },
    ];
    const leadMinutes = Array.from({ length: merged }, (_, index) => 20 + ((back * 13 + index * 7) % 50));
    const counts = { pickedUp: merged, merged, firstPass: merged >> 1, unaided: merged, rounds: merged >> 1 };
    return [TODAY - back, { ...EMPTY_TALLY, ...counts, leadMinutes, spending }];
  });
  return Object.fromEntries(entries);
}

/** Something in every column, and markup wherever other people's words go. */
export function busyBoard() {
  const stop = {
    reason: "question",
    detail: `Should week 53 roll over into the next year? ${MARKUP}`,
    at: ago(200),
  };
  const finding = { message: MARKUP, path: "src/retry.ts", line: 12, severity: "note", inline: true };
  const verdicts = [verdict(2, "review-code", { findings: [finding] }), verdict(2, "review-sec")];
  const end = { how: "merged", at: ago(45), tidied: true };
  const pieces = [
    implementing(1, {
      issue: { title: "Parse dates in ISO weeks" },
      job: { claims: [], stop, spend: spend(0.42) },
    }),
    reviewed(2, {
      issue: { title: "Retry uploads that time out", body: `Try three times.\n${MARKUP}` },
      job: { history: HISTORY, verdicts, spend: spend(1.87) },
    }),
    implementing(3, { issue: { title: "Stream large exports", labels: ["ai-wip", "p1"] } }),
    reviewed(4, {
      issue: { title: "Cache the tax tables" },
      job: { verdicts: [], claims: [claim("review-code")] },
    }),
    queued(5, { title: MARKUP, author: "stranger" }),
    queued(6, { title: `Rename ${"VeryLong".repeat(20)}`, labels: ["ai-ready", "bug"] }),
    queued(7, { title: "Drop the old importer", labels: ["ai-ready", "holding"] }),
    { job: implementing(8, { job: { claims: [], end, spend: spend(2.1) } }).job },
  ];
  return snapshotOf(pieces, { ledger: { days: days() }, config: { maxInFlight: 2 } });
}

/** A repository whose loop has seen `snapshot`. It can be looked at, and not steered. */
export function tenantOf(snapshot, name = "owner/project") {
  const loop = {
    owner: {},
    newId: () => "id",
    github: { now: () => NOW },
    ledger: { last: () => snapshot.ledger },
  };
  const running = [{ task: { id: "claim-implement" }, activity: "Edit src/export/stream.ts" }];
  const plan = tick(snapshot);
  const items = plan.items.map((item) =>
    item.pull ? { ...item, route: ROUTE, comparison: COMPARISON } : item,
  );
  return { name, state: "running", loop, seen: { snapshot, plan: { ...plan, items } }, running, wake() {} };
}

/** The real server, over a hub whose repositories the test sets. */
export async function serveScene(tenants, options = {}) {
  const listeners = new Set();
  const tasks = [{ id: "claim-implement", repository: "owner/project", role: "implement" }];
  const hub = {
    tenants: () => tenants,
    workers: () => [{ id: "builder-1", slots: 4, takes: {}, tasks }],
    quotas: () => [{ resource: "graphql", limit: 5000, left: 4310, resetsAt: ago(-25) }],
    subscribe: (listener) => listeners.add(listener) && (() => listeners.delete(listener)),
  };
  const dashboard = await serveDashboard(hub, { port: 0, token: TOKEN, ...options });
  const show = (...next) => {
    tenants = next;
    for (const listener of listeners) listener({ repository: "owner/project" });
  };
  return { ...dashboard, show };
}
