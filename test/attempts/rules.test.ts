import { describe, expect, test } from "vitest";
import { parseEngines } from "../../src/cli/parse-engines.ts";
import { closeContest } from "../../src/core/attempts/compare.ts";
import { rank } from "../../src/core/attempts/rank.ts";
import { parseLedger, seal } from "../../src/core/ledger/document.ts";
import { enact } from "../../src/core/ledger/enact.ts";
import { settle } from "../../src/core/ledger/settle.ts";
import { SHIPPED } from "../../src/core/routes/shipped.generated.js";
import { NO_USAGE } from "../../src/core/usage.ts";
import {
  ago,
  change,
  claim,
  comment,
  headOf,
  implementing,
  labelled as labelEvent,
  NOW,
  queued,
  reviewed,
  snapshotOf,
  verdict,
} from "../core/builders.ts";
import { commentOn, planOf } from "../core/plans.ts";

const spent = (usd) => ({ ...NO_USAGE, usd });
const labelled = (...labels) => queued(1, { labels: ["ai-ready", ...labels] });
const workOf = (id, more = {}) => ({ commit: headOf(id), title: "T", summary: "S", body: "B", ...more });
const fresh = (id, more = {}) => ({
  ...{ id, verdicts: [], suggestions: [], attempts: 0, spend: NO_USAGE },
  ...{ allowance: { usd: 10, outputTokens: 1000 }, ...more },
});
const finished = (id, { work = {}, added = 5, code = {}, ...more } = {}) =>
  fresh(id, {
    built: {
      work: workOf(id, work),
      covers: { textHash: "text", feedback: [] },
      size: { files: 1, added, removed: 0 },
    },
    change: change(headOf(id)),
    verdicts: [verdict(id, "review-code", code), verdict(id, "review-sec")],
    ...more,
  });
const stopped = (id, reason, detail = "Why.") => fresh(id, { stop: { reason, detail, at: ago(10) } });
const contesting = (entrants, { contest = {}, job = {}, issue = {} } = {}) =>
  implementing(1, {
    issue,
    job: { claims: [], contest: { entrants, unattended: true, begun: {}, ...contest }, ...job },
  });
const startsOf = (plan) => plan.starts.map(({ task, terms }) => [terms.attempt, task.role, task.budget.usd]);

function settled(piece, terms, outcome, more = {}) {
  const held = claim("implement", terms);
  const { ledger, config } = snapshotOf([{ ...piece, job: { ...piece.job, claims: [held] } }]);
  const result = { version: 1, task: held.id, number: 1, usage: spent(2), outcome };
  return settle(ledger, { result, ...more }, NOW, config).jobs[1];
}

describe("starting", () => {
  test("the label shares the issue's budget equally, and leaves some for each attempt's reviews", () => {
    const snapshot = snapshotOf([labelled("ai-attempts:3")]);
    const owner = { machine: "here", agent: "claude" };
    const { ledger, tasks } = enact(snapshot, {
      now: NOW,
      writer: owner,
      claimant: owner,
      claimIds: [..."abcd"],
    });
    expect(tasks.map(({ workspace, budget }) => [workspace, budget.usd])).toEqual(
      [1, 2, 3].map((id) => [`ai-1-task-1.try-${id}`, 8]),
    );
    expect(ledger.jobs[1].claims).toHaveLength(3);
    expect(parseLedger(JSON.stringify(seal(ledger, "swap", NOW))).jobs[1].contest.entrants).toHaveLength(3);
  });

  test.each([["ai-attempts:11"], ["ai-attempts:0"], ["ai-attempts:few"], ["ai-attempts:2", "ai-attempts:3"]])(
    "%s is a wait that the issue is told of",
    (...labels) => {
      const plan = planOf([labelled(...labels)]);
      expect(plan.starts).toEqual([]);
      expect(commentOn(plan, 1)).toContain("from 1 to 10");
    },
  );

  test.each([
    ["writer", 10, 3],
    ["triager", 200, 3],
    ["triager", 10, 1],
  ])(
    "a label that a %s added %i minutes ago starts %i: the request must have had it",
    (actor, age, count) => {
      const otherLabelEvents = [labelEvent("ai-attempts:3", actor, ago(age))];
      const piece = queued(1, { labels: ["ai-ready", "ai-attempts:3"], otherLabelEvents });
      expect(planOf([piece]).starts).toHaveLength(count);
    },
  );

  test("a reviewer for certain paths reads the attempts that touch them before any is picked", () => {
    const contract = { ...SHIPPED.roles["review-code"], paths: ["db/**"] };
    const catalogue = { roles: { "review-db": contract }, routes: {} };
    const touching = (id, touched) =>
      finished(id, { change: change(headOf(id), { touches: { "db/**": touched } }) });
    const plan = planOf([contesting([touching(1, true), touching(2, false)])], { catalogue });
    expect(startsOf(plan)).toEqual([[1, "review-db", 10]]);
  });

  test("on a route, only the last builder's step is attempted several times", () => {
    const [first, ...others] = planOf([labelled("bug", "ai-attempts:2")]).starts;
    expect([first.terms.attempt, first.task.step.expect, others]).toEqual([undefined, "failing-test", []]);
    const route = { name: "bugfix", steps: { [first.terms.step]: { state: "done", at: ago(1) } } };
    const { starts } = planOf([implementing(1, { job: { ...first.job, route, change: change(headOf(9)) } })]);
    expect(starts.map(({ task }) => [task.head, task.step.expect])).toEqual(
      Array(2).fill([headOf(9), "passing-test"]),
    );
  });

  test("each attempt builds with its own engine, and one that rests holds up no other", () => {
    const piece = contesting(
      ["codex", "claude", "gemini"].map((engine, at) => fresh(at + 1, { override: { engine } })),
    );
    const pauses = { codex: { cause: "usage-limit", until: ago(-30), detail: "Limit." } };
    const { starts } = planOf([piece], { ledger: { pauses } });
    expect(starts.map(({ task }) => task.override.engine)).toEqual(["claude", "gemini"]);
  });

  test("reviewers read the attempt's commit, with what is left of its share and the usual engine", () => {
    const plan = planOf([
      contesting([finished(1, { verdicts: [], spend: spent(7), override: { engine: "codex" } })]),
    ]);
    expect(startsOf(plan)).toEqual([
      [1, "review-code", 1.5],
      [1, "review-sec", 1.5],
    ]);
    expect(plan.starts[0].task).toMatchObject({ head: headOf(1), override: undefined });
  });

  test("an interrupted attempt waits for its agent's report rather than be taken for penniless", () => {
    const lapsed = (at) => ({ job: { lapsed: [{ id: "a", reservedUsd: 10, at, attempt: 1 }] } });
    expect(planOf([contesting([fresh(1)], lapsed(ago(1)))]).items[0].reason).toBe("budget-reserved");
    expect(planOf([contesting([fresh(1)], lapsed(ago(5)))]).items[0].reason).toBe("issue-budget");
  });

  test.each([
    [undefined, "claude:2, codex", ["claude", "claude", "codex"]],
    ["2", undefined, [undefined, undefined]],
  ])("-n %s --engines %s", (count, list, engines) => {
    expect(parseEngines(count, list).map(({ engine }) => engine)).toEqual(engines);
  });

  test.each([
    ["0"],
    ["2", "claude:3"],
    [undefined, "claude:6,codex:5"],
    [undefined, "claude:"],
    [undefined, "codex:0"],
  ])("-n %s --engines %s is refused", (count, list) =>
    expect(() => parseEngines(count, list)).toThrow(expect.objectContaining({ code: "usage" })),
  );
});

describe("results", () => {
  test("the ledger reads back whatever an attempt can come to, during the attempts and after", () => {
    const withheld = { work: workOf(3), hash: "h", covers: { feedback: [] }, approved: false };
    const entrants = [
      finished(1),
      fresh(2, { postponed: { until: NOW, count: 1, detail: "Later." }, lastFailure: "Crashed." }),
      { ...stopped(3, "workflow-approval"), withheld },
    ];
    const piece = contesting(entrants, { contest: { picked: { id: 1, by: "writer" } } });
    for (const job of [piece.job, closeContest(piece.job, NOW)]) {
      const text = JSON.stringify(snapshotOf([{ job }]).ledger);
      expect(parseLedger(text)).toEqual(JSON.parse(text));
    }
  });

  test("an attempt's commit, failure and question change nothing of the job's but its spend", () => {
    const piece = contesting([fresh(1), fresh(2)]);
    const outcomes = [
      { kind: "built", work: workOf(2) },
      { kind: "failed", detail: "Crashed." },
      { kind: "stopped", reason: "question", detail: "Which?" },
      { kind: "postponed", detail: "Later." },
    ];
    for (const outcome of outcomes) {
      const { contest, spend, news, agent, ...rest } = settled(piece, { attempt: 2 }, outcome, {
        change: change(headOf(2)),
      });
      expect({ ...rest, contest: piece.job.contest, spend: NO_USAGE }).toEqual(piece.job);
      expect([spend.usd, contest.entrants[1].spend.usd, contest.entrants[0]]).toEqual([2, 2, fresh(1)]);
    }
  });

  test("attempts that crash or run dry do not sink the one that finished, even with the budget gone", () => {
    const entrants = [fresh(1, { attempts: 3 }), fresh(2, { spend: spent(25) }), finished(3)];
    const plan = planOf([contesting(entrants, { job: { spend: spent(30) } })]);
    expect(startsOf(plan)).toEqual([[undefined, "implement", 0]]);
    expect(plan.starts[0].task.approvedWork).toEqual(workOf(3));
  });

  test("when none has anything to publish there is one stop, and an answer starts them all again", () => {
    const piece = contesting([stopped(1, "check-failed"), stopped(2, "question", "Which?")]);
    const [job] = planOf([piece]).jobs;
    expect(job.stop).toMatchObject({
      reason: "question",
      detail: expect.stringMatching(/Attempt 1.*Attempt 2 \(question\): Which/s),
    });
    const issue = { ...piece.issue, comments: [comment("writer", "The first.", NOW)] };
    expect(startsOf(planOf([{ issue, job }]))).toEqual([
      [1, "implement", 10],
      [2, "implement", 10],
    ]);
  });

  test("verdicts carry over to the picked commit, and to no other", () => {
    const piece = contesting([finished(1), finished(2)], { contest: { picked: { id: 2 } } });
    const publish = (id) =>
      settled(piece, {}, { kind: "built", work: workOf(id) }, { change: change(headOf(id)) });
    expect(publish(2)).toMatchObject({
      contest: undefined,
      verdicts: finished(2).verdicts,
      workspace: "ai-1-task-1.try-2",
    });
    expect(publish(9)).toMatchObject({ contest: undefined, verdicts: [], compared: { picked: undefined } });
  });

  test("a change to workflows awaits its approval when it is all there is", () => {
    const withheld = { work: workOf(1), hash: "h", covers: { feedback: [] }, approved: false };
    const plan = planOf([contesting([{ ...stopped(1, "workflow-approval"), withheld }])]);
    expect(plan).toMatchObject({
      starts: [],
      jobs: [{ withheld, stop: { reason: "workflow-approval", at: NOW } }],
    });
  });
});

describe("the ranking", () => {
  const finding = { findings: [{ message: "Hm.", inline: false }] };
  const best = [
    finished(9, { added: 1 }),
    finished(7),
    finished(8),
    finished(1, { spend: spent(1) }),
    finished(2, { added: 1, code: finding }),
    finished(3, { added: 1, change: change(headOf(3), { weakenedTests: ["a"] }) }),
    finished(4, { added: 1, code: { verdict: "pass-notes" } }),
    finished(5, { added: 1, verdicts: [] }),
    finished(6, { added: 1, code: { verdict: "changes" } }),
    finished(10, { added: 1, work: { checkExcused: true } }),
  ];
  test("is as stated, in whatever order the attempts come", () => {
    for (const entrants of [best, best.toReversed()])
      expect(rank(contesting([...entrants, stopped(11, "question")]).job)).toEqual(best);
  });

  test("picks nothing while an attempt is under way, or after a fork", () => {
    const running = { job: { claims: [claim("implement", { attempt: 2 })] } };
    expect(planOf([contesting([finished(1), fresh(2)], running)])).toMatchObject({
      starts: [],
      items: [{ reason: "attempting" }],
    });
    const plan = planOf([contesting([finished(1)], { contest: { unattended: false } })]);
    expect(plan).toMatchObject({ starts: [], items: [{ reason: "to-pick" }] });
    expect(commentOn(plan, 1)).toContain("| 1 | 1 | finished |");
  });
});

describe("people", () => {
  const running = { claims: [1, 2].map((attempt) => claim("implement", { id: `c${attempt}`, attempt })) };

  test("a hold interrupts every attempt, and cancelling ends them", () => {
    const planFor = (issue) => planOf([contesting([fresh(1), fresh(2)], { job: running, issue })]);
    expect(planFor({ labels: ["ai-wip", "holding"] }).jobs).toMatchObject([
      { claims: [], contest: { begun: {} } },
    ]);
    expect(planFor({ state: "closed" }).jobs).toMatchObject([
      { claims: [], contest: undefined, compared: { attempts: [{}, {}] } },
    ]);
  });

  test("a push to the pull request ends attempts that began before it", () => {
    const contest = { entrants: [finished(2)], unattended: true, begun: { head: headOf(8) } };
    expect(planOf([reviewed(1, { job: { contest } })])).toMatchObject({
      starts: [],
      items: [{ reason: "merge-ready" }],
    });
  });

  test("a push that comes between the pick and its publishing ends the attempts, with none picked", () => {
    const contest = {
      entrants: [finished(2)],
      unattended: false,
      begun: { head: headOf(8) },
      picked: { id: 2 },
    };
    const { job: before, ...piece } = reviewed(1, { job: { contest, claims: [claim("fix")] } });
    const [job] = planOf([{ ...piece, job: before }]).jobs;
    expect(job).toMatchObject({ claims: [], contest: undefined, compared: { picked: undefined } });
    expect(job.verdicts).toEqual(before.verdicts);
  });

  test("the winner of an issue that was edited meanwhile answers only the text that it saw", () => {
    const { starts } = planOf([contesting([finished(1)], { issue: { textHash: "edited" } })]);
    expect(starts[0].terms.covers.textHash).toBe("text");
  });

  test("after a pick only the winner's workspace stays, and any that a person has restored", () => {
    const compared = { attempts: [], picked: { id: 2 }, endedAt: ago(10) };
    const piece = reviewed(1, { job: { compared, workspace: "ai-1-task-1.try-2" } });
    const ages = { "": 20, ".try-1": 20, ".try-2": 20, ".try-3": 5 };
    const workspaces = Object.entries(ages).map(([suffix, age]) => ({
      name: `ai-1-task-1${suffix}`,
      createdAt: ago(age),
    }));
    expect(planOf([piece], { workspaces }).cleanups.map(({ workspace }) => workspace)).toEqual([
      "ai-1-task-1",
      "ai-1-task-1.try-1",
    ]);
  });
});
