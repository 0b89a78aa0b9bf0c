import assert from "node:assert/strict";
import { numberIn } from "../../src/core/job.ts";
import { marker } from "../../src/core/marker.ts";
import { REASONS } from "../../src/core/reasons.ts";
import { isBuilder } from "../../src/core/roles.ts";
import { COMMAND_LIFE } from "../../src/core/steering/command.ts";
import { tick } from "../../src/core/tick.ts";
import { RouteAudit } from "./route-audit.ts";

const RESTARTS = [
  "+ai-ready",
  "+ai-review",
  "+ai-changes",
  "feedback",
  "answer",
  "start",
  "retry",
  "message",
  "send-back",
  "review",
  "pick",
  ...["retry", "reopen", "skip", "complete", "block", "reassign"].map((verb) => `step-${verb}`),
];

/** Builders run side by side only as attempts or in a wave, each in a workspace of its own. */
const isRival = (one, other) => one.workspace && other.workspace && one.workspace !== other.workspace;

/** Checks the invariants against what really happened, which the loop's own records cannot vouch for. */
export class Audit {
  failures = [];
  #hub;
  #config;
  #routes;
  #log = [];
  #approvedTexts = new Set();
  #passes = new Set();
  #told = "";
  #feedback = [];
  #orders = [];
  #started = new Set();
  #ledgersLost = 0;
  #unfenced = false;

  constructor(hub, config) {
    this.#hub = hub;
    this.#config = config;
    this.#routes = new RouteAudit(hub, this.#count.bind(this), this.#require.bind(this));
  }

  // What people, agents and faults did

  commanded(item, what) {
    this.#log.push({ number: item.branch ? numberIn(item.branch) : item.number, what });
  }

  approved(issue) {
    const { body } = issue;
    this.commanded(issue, "approve");
    for (const word of body.match(/STRANGER\d+/g) ?? []) this.#approvedTexts.add(word);
  }

  gaveFeedback(pull, body) {
    this.commanded(pull, "feedback");
    this.#feedback.push({ pull: pull.number, body, at: this.#hub.now });
  }

  ordered(item) {
    const { id, body } = item.comments.at(-1);
    const verb = body.replace("step ", "step-").split(" ")[1];
    this.commanded(item, verb);
    this.#orders.push({ id, verb, on: item.number, words: body.match(/MESSAGE\d+\./)?.[0] });
  }

  answered(task, { outcome }) {
    const { role, head } = task;
    if (role.startsWith("review") && outcome.verdict?.startsWith("pass"))
      this.#passes.add(`${role} ${this.#hub.commits.get(head).diff}`);
    this.#routes.answered(task, outcome);
    const lied = outcome.kind === (/^(review|report)/.test(role) ? "built" : "reviewed");
    if (outcome.kind === "failed" || lied) this.commanded(task, "failure");
    if (outcome.kind === "postponed" || outcome.kind === "released") this.commanded(task, "excused");
  }

  lostLedger() {
    this.#ledgersLost += 1;
  }

  wroteAfterItsLease() {
    this.#unfenced = true;
  }

  crashed(error) {
    this.failures.push(error);
  }

  // What the loops did

  starting(task) {
    const number = numberIn(task.branch);
    this.#require(!this.#started.has(task.id), 1, "a claim was run twice");
    this.#started.add(task.id);
    const text = JSON.stringify(task);
    const unapproved = text.match(/STRANGER\d+/g)?.filter((word) => !this.#approvedTexts.has(word));
    this.#require(!unapproved?.length, 3, `${unapproved} reached an agent`);
    if (isBuilder(task.role)) this.#told += text;

    const { maxFixRounds, maxAttempts } = this.#config;
    const perStart = 3 * (1 + maxFixRounds) + 2 * maxAttempts * (2 + maxFixRounds);
    const causes = this.#log.filter(
      (entry) => entry.number === number && !["task", "failure"].includes(entry.what),
    ).length;
    this.commanded(task, "task");
    this.#require(
      this.#count(number, "task") <= perStart * (causes + this.#ledgersLost),
      7,
      `#${number} ran too many tasks`,
    );
  }

  swapping(before, after, branch) {
    for (const job of Object.values(after.jobs)) {
      this.#checkJob(before?.jobs[job.number], job, after);
      this.#routes.swapping(before?.jobs[job.number], job);
    }
    this.#checkPauses(before, after);
    if (!branch) return;
    const { role } = this.#hub.commits.get(branch.commit);
    const claimed = Object.values(before?.jobs ?? {}).some(
      (job) => job.branch === branch.name && job.claims.some((claim) => claim.role === role),
    );
    this.#require(claimed && isBuilder(role), 1, "a branch was pushed without a builder's claim");
    this.#require(!branch.from || this.#hub.descends(branch.commit, branch.from), 5, "a branch was rewound");
  }

  #checkPauses(before, { jobs, steering }) {
    for (const { number, claims } of Object.values(jobs)) {
      const pauses = [...Object.values(steering?.pauses ?? {}), steering?.items[number]?.pause ?? []].flat();
      const begun = claims.filter(({ id }) => !before?.jobs[number]?.claims.some((old) => old.id === id));
      const paused = begun.some(({ startedAt }) => pauses.some(({ until }) => startedAt < until));
      this.#require(!paused, 7, `#${number} started a task during a pause`);
    }
  }

  #checkJob(before, job, ledger) {
    const { number, claims, end } = job;
    const roles = claims.map(({ role, step, attempt }) => [role, step, attempt].join(" "));
    const alone = claims.every(
      (one) => !isBuilder(one.role) || claims.every((other) => other === one || isRival(one, other)),
    );
    this.#require(new Set(roles).size === roles.length && alone, 1, `#${number} has the claims ${roles}`);
    const rivals = Object.values(ledger.jobs).filter((other) => other.branch === job.branch && !other.end);
    this.#require(rivals.length <= 1, 1, `${job.branch} has two jobs`);
    this.#require(job.rounds <= this.#config.maxFixRounds, 7, `#${number} has had ${job.rounds} rounds`);
    if (job.origin !== "issue" || this.#unfenced || this.#ledgersLost > 0) return;

    this.#require(job.restarts <= this.#count(number, ...RESTARTS), 7, `#${number} restarted unasked`);
    if (end?.how === "cancelled" && !before?.end) {
      this.#require(
        this.#count(number, "-ai-wip", "close") > 0 || this.#pullsOf(number, "merged").length > 0,
        8,
        `#${number} was cancelled unasked`,
      );
    }
    const reaped = before?.claims.some(
      (claim) => !claims.some(({ id }) => id === claim.id) && job.lastFailure?.match(/unrenewed/),
    );
    if (reaped && job.attempts > before.attempts) this.commanded(job, "failure");
    this.#require(
      job.attempts <= this.#count(number, "failure"),
      10,
      `#${number} was charged an attempt for other trouble`,
    );
  }

  planned(issue, story) {
    this.commanded(issue, "+ai-ready");
    this.#require(
      this.#count(story.number, "approve") > 0,
      3,
      `the plan of #${story.number} was filed unapproved`,
    );
  }

  opening(action) {
    this.#routes.opening(action);
  }

  merging(pull) {
    this.#routes.merging(pull);
    const { diff, mergeBase } = this.#hub.commits.get(pull.head);
    const wanted = this.#config.autoMerge || this.#count(numberIn(pull.branch), "land") > 0;
    this.#require(wanted, 2, `#${pull.number} was merged unasked`);
    const reviewed = ["review-code", "review-sec"].every((role) => this.#passes.has(`${role} ${diff}`));
    this.#require(reviewed, 2, `#${pull.number} was merged unreviewed`);
    this.#require(
      pull.checks[0]?.state === "passed" || this.#unfenced,
      2,
      `#${pull.number} was merged without green CI`,
    );
    this.#require(
      mergeBase === this.#hub.base.head,
      2,
      `#${pull.number} was not tested against the current base`,
    );
  }

  closing(issue, { completed }) {
    const justified = completed
      ? this.#pullsOf(issue.number, "merged").length > 0
      : issue.title === "Tidy up" || this.#twinsOf(issue).length > 1;
    this.#require(justified, 8, `#${issue.number} was closed for no reason`);
  }

  deleting(name, head) {
    const merged = this.#hub
      .all("pull")
      .some((pull) => pull.branch === name && pull.head === head && pull.state === "merged");
    this.#require(merged, 5, `${name} was deleted unmerged`);
  }

  afterStep() {
    const open = this.#hub
      .all("pull")
      .filter(({ state }) => state === "open")
      .map(({ branch }) => numberIn(branch));
    this.#require(new Set(open).size === open.length, 1, "an issue has two open pull requests");
    if (this.failures.length > 0) throw this.failures[0];
  }

  /** Once the faults have stopped and the loop has nothing left to do. */
  settled({ snapshot, standing: plan }) {
    const waiting = ["blocker-open", "blocker-cycle", "awaiting-human-limit"];
    for (const { number, reason, pull } of plan.items) {
      const { turn, column } = REASONS[reason];
      this.#require(
        turn === "person" || turn === "nobody" || waiting.includes(reason),
        6,
        `#${number} is stuck at ${reason}`,
      );
      if (column === "ready") this.#checkHeard(pull);
    }
    for (const { number, comments, reviews = [] } of this.#hub.items.values()) {
      const markers = (posts) => posts.flatMap(({ body }) => body.match(/^<!-- repo-ai:\S+/) ?? []);
      const watched = plan.items.some(
        (item) =>
          (item.number === number || item.pull === number) &&
          item.spend &&
          !["held", "done"].includes(REASONS[item.reason].column),
      );
      // A review cannot be deleted, so only the lease keeps one from being posted twice.
      const posts =
        this.#unfenced || this.#ledgersLost > 0
          ? watched
            ? markers(comments)
            : []
          : markers([...comments, ...reviews]);
      this.#require(new Set(posts).size === posts.length, 6, `#${number} has a duplicate among ${posts}`);
    }
    this.#checkReplies(plan);
    const suggestions = this.#hub
      .all("issue")
      .filter(
        ({ title, state, labels }) =>
          title === "Tidy up" && state === "open" && labels.join() === "ai-suggested",
      );
    this.#require(suggestions.length <= 1, 6, "a suggestion was filed twice");
    const twin = this.#hub.all("issue").find((issue) => this.#twinsOf(issue).length > 1);
    this.#require(!twin || this.#ledgersLost > 0, 6, `the sub-issue #${twin?.number} was filed twice`);

    const { index, issues, pulls } = snapshot;
    const reversed = {
      issues: index.issues.toReversed(),
      pulls: index.pulls.toReversed(),
      branches: index.branches.toReversed(),
    };
    assert.deepEqual(
      tick({ ...snapshot, index: reversed, issues: issues.toReversed(), pulls: pulls.toReversed() }),
      tick(snapshot),
      "invariant 9: the order changed the plan",
    );
    this.afterStep();
  }

  /** Only writers' commands are answered, and each one is, on whatever the loop is working on. */
  #checkReplies({ items }) {
    for (const { number, comments } of this.#hub.items.values()) {
      const answered = comments.flatMap(({ body }) => /^<!-- repo-ai:reply:(\S+)/.exec(body)?.[1] ?? []);
      const orders = this.#orders.filter(({ on }) => on === number).map(({ id }) => id);
      this.#require(
        answered.every((id) => orders.includes(id)),
        3,
        `a stranger was answered on #${number}`,
      );
      const watched = items.some(
        (item) =>
          [item.number, item.pull].includes(number) && item.spend && REASONS[item.reason].column !== "done",
      );
      const fresh = comments.filter(({ id, at }) => orders.includes(id) && this.#hub.now < at + COMMAND_LIFE);
      const ignored = fresh.find(({ id }) => watched && !answered.includes(id));
      this.#require(!ignored, 6, `"${ignored?.body}" on #${number} got no reply`);
    }
  }

  #isAccepted({ id, on }) {
    const reply = this.#hub.items.get(on).comments.find(({ body }) => body.startsWith(marker(`reply:${id}`)));
    return /the message|your answer|back to a fixer/.test(reply?.body ?? "");
  }

  #checkHeard(pull) {
    const number = numberIn(this.#hub.items.get(pull).branch);
    if (this.#count(number, "+ai-review", "review") > 0 || this.#ledgersLost > 0) return;
    const lost = this.#orders.find(
      (order) =>
        order.words &&
        [number, pull].includes(order.on) &&
        this.#isAccepted(order) &&
        !this.#told.includes(order.words),
    );
    this.#require(!lost, 2, `#${pull} is ready although ${lost?.words} reached no builder`);
    const unheard = this.#feedback.filter((entry) => entry.pull === pull && !this.#told.includes(entry.body));
    this.#require(unheard.length === 0, 2, `#${pull} is ready although ${unheard[0]?.body} reached no fixer`);
  }

  /** The open sub-issues that were filed for the same entry of the same plan. */
  #twinsOf({ body }) {
    const [mark] = /^<!-- repo-ai:story:\S+/.exec(body) ?? [];
    return this.#hub
      .all("issue")
      .filter((other) => mark && other.body.startsWith(mark) && other.state === "open");
  }

  #pullsOf(number, state) {
    return this.#hub.all("pull").filter((pull) => numberIn(pull.branch) === number && pull.state === state);
  }

  #count(number, ...kinds) {
    return this.#log.filter((entry) => entry.number === number && kinds.includes(entry.what)).length;
  }

  #require(holds, invariant, otherwise) {
    if (!holds) this.failures.push(new Error(`invariant ${invariant}: ${otherwise}`));
  }
}
