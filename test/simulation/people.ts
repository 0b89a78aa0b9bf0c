import { pickStep } from "./routes.ts";

const pick = (items, choice) => items[choice % items.length];

/** Wraps something that people do to one open issue or pull request, if there is one. */
const on = (kind, act) => (world, choice) => {
  const item = pick(
    world.hub.all(kind).filter(({ state }) => state === "open"),
    choice,
  );
  if (item) act(world, item, choice);
};

const command =
  (label, added) =>
  ({ hub, audit }, item, choice) => {
    if (hub.label(pick(["owner", "writer"], choice >> 2), item.number, label, added))
      audit.commanded(item, `${added ? "+" : "-"}${label}`);
  };

const rewrite = (hub, issue, actor, body) =>
  hub.edit(issue.number, ({ edits }) => ({
    body,
    textHash: hub.id("text"),
    edits: [...edits, { actor, at: hub.second }],
  }));

/** Every pause ends by itself, or the board could not settle. */
export const ORDERS = [
  "start",
  "retry",
  "hold for now",
  "hold --until 2h for now",
  "unhold",
  "pause --until 2h",
  "pause --all --until 1h",
  "pause --engine claude --until 1h",
  "resume",
  "resume --all",
  "message WORDS",
  "message --now WORDS",
  "send-back WORDS",
  "review",
  "sync",
  "override --model opus",
  "landable",
  "land",
  "dance",
];

export function giveOrder(world, { order, choice }) {
  on("", ({ hub, audit }, item) => {
    const body = `/ai ${order.replace("WORDS", `${hub.id("MESSAGE")}.`).replace("STEP", pickStep(item, choice))}`;
    hub.comment(pick(["owner", "writer"], choice >> 2), item.number, body);
    audit.ordered(hub.items.get(item.number));
  })(world, choice);
}

export function fileIssue({ hub, audit, routes, attempts }, author, body) {
  const issue = hub.openIssue(author, "Change it", body);
  if (routes) hub.label("owner", issue.number, `route:${pick(routes, issue.number - 1)}`, true);
  if (attempts > 1) hub.label("owner", issue.number, `ai-attempts:${attempts}`, true);
  hub.label("owner", issue.number, "ai-ready", true);
  audit.commanded(issue, "+ai-ready");
}

export function finishChecks({ hub }, pull, state) {
  const finish = (old) => ({ ...hub.check(state), ...(old && { actions: old.actions }) });
  const mergeState = pull.mergeState === "unknown" ? "clean" : pull.mergeState;
  const settled = pull.checks.length > 0 && pull.checks[0].state !== "pending";
  hub.edit(pull.number, ({ checks }) => ({ checks: settled ? checks : [finish(checks[0])], mergeState }), {
    touch: false,
  });
}

/** Everything that people and CI do, by name. */
export const DEEDS = {
  file: (world, choice) => fileIssue(world, "owner", choice % 4 === 0 ? "Depends on #1" : "Please."),
  strangerFiles: (world) => fileIssue(world, "stranger", world.hub.id("STRANGER")),
  strangerComments: on("", ({ hub }, item) =>
    hub.comment("stranger", item.number, `/ai approve\n${hub.id("STRANGER")}`),
  ),
  strangerOrders: on("", ({ hub }, item, choice) =>
    hub.comment("stranger", item.number, `/ai ${pick(ORDERS, choice).replace("WORDS", hub.id("STRANGER"))}`),
  ),
  answerQuestion: on("", ({ hub, audit }, item) => {
    hub.comment("writer", item.number, "The second one.");
    audit.commanded(item, "answer");
  }),
  strangerReviews: on("pull", ({ hub }, { number, head }) => {
    const body = hub.id("STRANGER");
    hub.review("stranger", number, {
      state: "changes-requested",
      commit: head,
      body,
      comments: [{ path: "a.ts", line: 1, body }],
    });
  }),
  strangerEdits: on(
    "issue",
    ({ hub }, issue) => issue.author === "stranger" && rewrite(hub, issue, "stranger", hub.id("STRANGER")),
  ),
  approve: on("issue", ({ hub, audit }, issue) => {
    hub.comment("owner", issue.number, "/ai approve");
    audit.approved(issue);
  }),
  edit: on("issue", ({ hub, audit }, issue) => {
    rewrite(hub, issue, "writer", `${issue.body} And more.`);
    audit.commanded(issue, "edit");
  }),
  relabel: on("issue", command("ai-ready", true)),
  cancel: on("issue", command("ai-wip", false)),
  hold: on("", command("holding", true)),
  unhold: on("", command("holding", false)),
  sendBack: on("pull", command("ai-changes", true)),
  reviewAgain: on("pull", command("ai-review", true)),
  forgeLabels: on("pull", ({ hub }, { number }) =>
    ["ai-ok-code", "ai-ok-sec", "merge-ready"].map((label) => hub.label("triager", number, label, true)),
  ),
  commentInline: on("pull", ({ hub, audit }, pull) => {
    const body = `${hub.id("FEEDBACK")}.`;
    hub.review("owner", pull.number, {
      state: "commented",
      commit: pull.head,
      body: "",
      comments: [{ path: "a.ts", line: 1, body }],
    });
    audit.gaveFeedback(pull, body);
  }),
  push: on("pull", ({ hub, audit }, pull) => {
    hub.push(pull.branch, hub.commit({ parent: pull.head, mergeBase: hub.commits.get(pull.head).mergeBase }));
    audit.commanded(pull, "push");
  }),
  conflict: on("pull", ({ hub, audit }, pull) => {
    hub.moveBase();
    hub.edit(pull.number, () => ({ mergeState: "conflicting" }), { touch: false });
    audit.commanded(pull, "conflict");
  }),
  close: on("", ({ hub, audit }, item) => {
    hub.edit(item.number, () => ({ state: "closed" }));
    audit.commanded(item, "close");
  }),
  merge: on("pull", ({ hub }, pull) => hub.merge(pull.number)),
  passChecks: on("pull", (world, pull) => finishChecks(world, pull, "passed")),
  failChecks: on("pull", (world, pull) => finishChecks(world, pull, "failed")),
  breakBase: ({ hub }) => {
    hub.moveBase();
    hub.base = { ...hub.base, checks: [hub.check("failed")] };
  },
  deleteLedger: ({ hub, audit }) => {
    hub.ledger = undefined;
    audit.lostLedger();
  },
};

/** What people do besides, where issues take routes. */
export const ROUTE_DEEDS = {
  approve: DEEDS.approve,
  strangerSkips: on("issue", ({ hub }, issue, choice) =>
    hub.comment("stranger", issue.number, `/ai step skip ${pickStep(issue, choice)}`),
  ),
  pushBetweenSteps({ hub, audit }, choice) {
    const jobs = Object.values(JSON.parse(hub.ledger?.text ?? "{}").jobs ?? {});
    const job = pick(
      jobs.filter(({ pull, end }) => !pull && !end),
      choice,
    );
    if (!job) return;
    hub.push(job.branch, hub.commit({ parent: hub.branches.get(job.branch), mergeBase: hub.base.head }));
    audit.commanded(job, "push");
  },
};

/** Passes every gate that asks, so that a history reaches what lies behind them. */
export function approveGates({ hub, audit }) {
  for (const { number, stop } of Object.values(JSON.parse(hub.ledger?.text ?? "{}").jobs ?? {})) {
    const issue = hub.items.get(number);
    const isAnswered = issue.comments.some(({ body, at }) => body === "/ai approve" && at > stop?.at + 1000);
    if (stop?.reason !== "step-approval" || isAnswered) continue;
    hub.comment("owner", number, "/ai approve");
    audit.approved(issue);
  }
}
