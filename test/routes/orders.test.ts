import { expect, test } from "vitest";
import { Board } from "../../src/core/board.ts";
import { obey } from "../../src/core/steering/obey.ts";
import { parseCommand } from "../../src/core/steering/parse-command.ts";
import { tick } from "../../src/core/tick.ts";
import { isLedger } from "../../src/core/validators.generated.js";
import {
  ago,
  change,
  claim,
  comment,
  headOf,
  implementing,
  NOW,
  PUSHED,
  queued,
  reviewed,
  snapshotOf,
} from "../core/builders.ts";
import { actionsOf, commentOn, planOf } from "../core/plans.ts";

const DONE = {
  state: "done",
  at: ago(9),
  handoff: { summary: "Found it.", decisions: [], risks: [], evidence: [] },
};
const PROPOSAL = { title: "Do it", body: "Done." };
const gated = {
  file: "gated.yml",
  description: "D.",
  steps: [
    { id: "impact", role: "report-threats" },
    { id: "go", approve: "Go?" },
    { id: "build", role: "implement" },
    { id: "ship", approve: "Ship?" },
  ],
};
const catalogue = { roles: {}, routes: { gated } };

const on = (name, steps = {}, job = {}) =>
  snapshotOf([implementing(1, { job: { route: name && { name, steps }, claims: [], ...job } })], {
    catalogue,
  });
const pushed = (snapshot, head, pulls = []) => ({
  ...snapshot,
  index: { ...snapshot.index, branches: [{ name: "ai-1-task-1", head, pulls }] },
});

/** Gives the orders one after another, each followed by a tick whose jobs are recorded. */
function after(snapshot, ...orders) {
  let [current, response, plan] = [snapshot, undefined, undefined];
  for (const text of orders) {
    const order = parseCommand(comment("writer", `/ai ${text}`), 1);
    const obeyed = obey(new Board(current), order, {
      id: text,
      by: "writer",
      at: NOW,
      inComment: true,
      onPull: false,
    });
    plan = tick({ ...current, ledger: obeyed.ledger });
    const jobs = { ...obeyed.ledger.jobs, ...Object.fromEntries(plan.jobs.map((job) => [job.number, job])) };
    [current, response] = [{ ...current, ledger: { ...obeyed.ledger, jobs } }, obeyed.response];
    expect(isLedger(JSON.parse(JSON.stringify(current.ledger)))).toBe(true);
  }
  const started = plan.starts.map(({ task, terms }) => `${terms.step ?? "plain"} ${task.role}`);
  return { response, plan, started, job: current.ledger.jobs[1], status: plan.items[0] };
}

test.for([
  ["/ai step skip `viewpoints/code`.", { verb: "step-skip", step: "viewpoints/code" }],
  ["/ai Step  Retry fix\nThe runner was down.", { verb: "step-retry", step: "fix" }],
  [
    "/ai step complete threats: None.\nReally.",
    { verb: "step-complete", step: "threats", summary: "None.\nReally." },
  ],
  ['/ai step block fix --reason "the design"', { verb: "step-block", step: "fix", reason: "the design" }],
  [
    "/ai step reassign fix —model opus --engine claude",
    { verb: "step-reassign", step: "fix", engine: "claude", model: "opus" },
  ],
])("%j is an order", ([body, order]) => {
  expect(parseCommand(comment("writer", body), 1)).toEqual({ number: 1, ...order });
});

test.for([
  "step",
  "step skip",
  "step skip a b",
  "step complete fix",
  "step reassign fix",
  "step reassign --clear",
  "step reassign fix --clear --role x",
])("/ai %s is answered with what to write", (text) => {
  expect(parseCommand(comment("writer", `/ai ${text}`), 1).response).toMatchObject({
    misuse: true,
    hint: expect.stringContaining("step "),
  });
});

test.for([
  ["skip a gate", on("gated", { impact: DONE }), "skip go", "/ai approve"],
  ["skip a gate ahead", on("gated"), "skip ship", "/ai approve"],
  ["complete a gate", on("gated", { impact: DONE }), "complete go Yes", "/ai approve"],
  ["reassign a gate", on("gated"), "reassign go --role implement", "step block"],
  ["skip the review", snapshotOf([reviewed(1)]), "skip review", "Every pull request is reviewed"],
  ["complete the merge", on("security"), "complete merge Merged", "`land`"],
  ["reopen behind a pull request", snapshotOf([reviewed(1)]), "reopen implement", "send-back"],
  [
    "reopen while one is being opened",
    on(undefined, {}, { proposal: PROPOSAL }),
    "reopen implement",
    "send-back",
  ],
  ["skip the only builder", on(undefined), "skip implement", "closing the issue"],
  ["skip the fix of a failing test", on("bugfix"), "skip fix", "closing the issue"],
  [
    "complete a fix with only the test pushed",
    pushed(on("bugfix", { reproduce: DONE }, { change: change(PUSHED) }), PUSHED),
    "complete fix Done",
    "Push your work",
  ],
  ["complete a plan in words", on("plan"), "complete split Two parts", "`step retry`"],
  [
    "give a plan to a role that returns none",
    on("plan"),
    "reassign split --role report-viewpoint",
    "from: report-plan.",
  ],
  ["complete a step ahead", on("research"), "complete synthesis Done", "--person"],
  [
    "give a reporter's step to a builder",
    on("security"),
    "reassign threats --role implement",
    "report-viewpoint",
  ],
  ["name an engine's command line", on("security"), "reassign threats --engine sh", "claude"],
  ["mention a team", on("security"), "reassign threats --person org/all", "name on GitHub"],
  ["name no step", on("research"), "skip viewpoints/constructor", "viewpoints/sceptic"],
  ["steer what has not begun", snapshotOf([queued(1)]), "skip implement", "`start`"],
])("nobody can %s", ([, snapshot, order, hint]) => {
  const parsed = parseCommand(comment("writer", `/ai step ${order}`), 1);
  const origin = { id: "order", by: "writer", at: NOW, inComment: false, onPull: false };
  const { ledger, response } = obey(new Board(snapshot), parsed, origin);
  expect(response).toMatchObject({ state: "refused", hint: expect.stringContaining(hint) });
  expect(ledger).toBe(snapshot.ledger);
});

test("a stranger's comment skips nothing", () => {
  const piece = implementing(1, {
    issue: { comments: [comment("triager", "/ai step skip threats")] },
    job: { route: { name: "security", steps: {} }, claims: [] },
  });
  expect(planOf([piece]).starts.map(({ terms }) => terms.step)).toEqual(["threats"]);
});

test("completing a running step ends its task, and the next one gets the person's summary", () => {
  const running = on("security", {}, { claims: [claim("report-threats", { step: "threats" })] });
  const { job, plan } = after(running, "step complete threats Only the login form.");
  expect(job.lapsed).toHaveLength(1);
  expect(plan.starts[0].task.handoffs).toMatchObject([{ from: "threats", summary: "Only the login form." }]);
});

test("an order for one part leaves the others running", () => {
  const claims = ["code", "options"].map((id) => claim("report-viewpoint", { id, step: `viewpoints/${id}` }));
  const { job, started } = after(on("research", {}, { claims }), "step skip viewpoints/code");
  expect(job.claims.map(({ id }) => id)).toEqual(["options"]);
  expect(started).toEqual(["viewpoints/sceptic report-viewpoint"]);
});

test("an order for a step ahead disturbs neither the running task nor a gate", () => {
  const running = on("security", {}, { claims: [claim("report-threats", { step: "threats" })] });
  expect(after(running, "step block implement Not yet").job).toMatchObject({ lapsed: [], restarts: 0 });
  const asking = on(
    "gated",
    { impact: DONE },
    { stop: { reason: "step-approval", detail: "Go?", at: ago(1) } },
  );
  expect(after(asking, "step reassign build --model opus").job.stop.at).toBe(ago(1));
});

test("a block ahead outlives retries, stops the route there, and is then lifted by one", () => {
  const orders = ["step block implement Not yet", "step retry threats", "step skip threats"];
  expect(after(on("security"), ...orders)).toMatchObject({
    started: [],
    status: { reason: "step-blocked", detail: "writer blocked `implement`: Not yet" },
  });
  for (const retry of ["retry", "step retry implement"])
    expect(after(on("security"), ...orders, retry).started).toEqual(["implement implement"]);
});

test("parts that were given to people wait for each of them", () => {
  const board = on("research", { "viewpoints/sceptic": DONE });
  const orders = [
    "step reassign viewpoints/code --person @ann",
    "step reassign viewpoints/options --person bo",
  ];
  expect(commentOn(after(board, ...orders).plan, 1)).toContain("Turn: @ann");
  expect(after(board, ...orders, "step complete viewpoints/options Two.")).toMatchObject({
    started: [],
    status: { reason: "step-assigned", person: "ann" },
  });
});

test("a reassigned step gets its role, engine and model, also on the plain route", () => {
  const { plan, job } = after(
    on(undefined, {}, { claims: [claim("implement")] }),
    "step reassign implement --role reproduce --engine codex",
  );
  expect(plan.starts.map(({ task }) => [task.role, task.override])).toEqual([
    ["reproduce", { engine: "codex" }],
  ]);
  expect(job.route).toBeUndefined();
  const parts = after(
    on("research"),
    "step reassign viewpoints --model opus",
    "step reassign viewpoints/code --role report-threats",
  );
  expect(parts.plan.starts.map(({ task }) => `${task.role} ${task.override.model}`)).toContain(
    "report-threats opus",
  );
  expect(
    after(on(undefined), "step reassign implement --model opus", "step reassign implement --clear").job
      .stepOrders,
  ).toBeUndefined();
});

test("reopening voids what followed, approvals included, but not the other parts", () => {
  const late = on(
    "gated",
    { impact: DONE, go: { state: "done", at: ago(8), by: "owner" } },
    { claims: [claim("implement", { step: "build" })] },
  );
  expect(after(late, "step reopen impact")).toMatchObject({
    started: ["impact report-threats"],
    job: { claims: [] },
  });
  expect(after(late, "step reopen impact", "step skip impact").status.reason).toBe("step-approval");

  const all = Object.fromEntries(["code", "options", "sceptic"].map((part) => [`viewpoints/${part}`, DONE]));
  const { started, job } = after(on("research", { ...all, synthesis: DONE }), "step reopen viewpoints/code");
  expect(started).toEqual(["viewpoints/code report-viewpoint"]);
  expect(Object.keys(job.route.steps)).toEqual(["viewpoints/options", "viewpoints/sceptic"]);
});

test("a person's pushed work is proposed in their words, or is what the next builder starts from", () => {
  const { plan } = after(pushed(on(undefined), PUSHED), "step complete implement I renamed it.");
  expect(actionsOf(plan, "create-pull")[0].body).toMatch(/with changes by writer.*I renamed it\./s);
  const next = after(pushed(on("bugfix"), PUSHED), "step complete reproduce See sum.test.js");
  expect(next.plan.starts.map(({ terms }) => [terms.step, terms.head])).toEqual([["fix", PUSHED]]);
});

test("a pull request that anyone opens from the branch passes no gate", () => {
  const steps = { impact: DONE, go: DONE, build: DONE };
  const board = pushed(on("gated", steps, { proposal: PROPOSAL, change: change(headOf(1)) }), headOf(1), [
    { number: 101, state: "open" },
  ]);
  expect(tick({ ...board, pulls: [reviewed(1).pull] }).items[0]).toMatchObject({
    reason: "step-approval",
    pull: undefined,
  });
});

test("the list of steps goes on to the merge, and the issue's stays the same while the pull request is under way", () => {
  expect(commentOn(planOf([reviewed(1)]), 1)).toContain(
    "1. `implement`: done\n2. `review` (reviews, fixes and CI): done\n3. `merge` (the pull request): waiting",
  );
  const inReview = planOf([reviewed(1, { job: { verdicts: [] } })]);
  const inLine = planOf([reviewed(1)], { config: { autoMerge: true, releaseGate: "none", ci: "none" } });
  expect(commentOn(inReview, 1)).toContain("`review` and `merge`: under way in #101");
  expect(commentOn(inLine, 1) ?? commentOn(inReview, 1)).toBe(commentOn(inReview, 1));
});
