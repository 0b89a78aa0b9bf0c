import { isDeepStrictEqual } from "node:util";
import { numberIn } from "../../src/core/job.ts";
import { isReviewer } from "../../src/core/roles.ts";
import { WRITERS } from "./hub.ts";
import { keysOf, ROUTES, routeNameOf } from "./routes.ts";

const isOver = (records, step) => step.id in records || keysOf(step).every((key) => key in records);

/** What must hold of routes, checked against what agents really answered and people really ordered. */
export class RouteAudit {
  #hub;
  #count;
  #require;
  /** By summary: the step whose agent wrote it. */
  #answers = new Map();
  #recorded = new Set();
  #gatesPassed = new Map();

  constructor(hub, count, require) {
    this.#hub = hub;
    this.#count = count;
    this.#require = require;
  }

  answered({ issue, step }, outcome) {
    const handoff = outcome.handoff ?? outcome.work?.handoff;
    if (step && handoff)
      this.#answers.set(handoff.summary, [issue.number, step.id, step.part].filter(Boolean).join("/"));
  }

  swapping(before, job) {
    if (!job.route || job.end?.tidied) return;
    const { number, route } = job;
    const earlier = before && (!before.end || job.end) ? before : { claims: [] };
    const old = earlier.route?.steps ?? {};
    for (const [key, record] of Object.entries(old)) {
      // A step's waves are summed up in one record when it ends.
      const isSummedUp = key.includes("/") && key.split("/")[0] in route.steps;
      const kept =
        isSummedUp || isDeepStrictEqual(record, route.steps[key]) || this.#count(number, "step-reopen") > 0;
      this.#require(kept, 6, `the result of ${key} of #${number} was lost or replaced`);
    }
    for (const [key, record] of Object.entries(route.steps))
      if (!isDeepStrictEqual(record, old[key])) this.#checkRecord(job, key, record);
    for (const claim of job.claims)
      if (
        job.pull === undefined &&
        !isReviewer(claim.role) &&
        !earlier.claims.some(({ id }) => id === claim.id)
      )
        this.#checkClaim(job, claim);
  }

  #checkRecord({ number, route }, key, { by, handoff, state }) {
    const step = ROUTES[route.name].steps.find(({ id }) => id === key.split("/")[0]);
    this.#require(by === undefined || WRITERS.includes(by), 3, `${by} ended ${key} of #${number}`);
    if (step.if && state === "skipped" && !by) return;
    if (step.approve) {
      this.#gatesPassed.set(number, (this.#gatesPassed.get(number) ?? 0) + 1);
      const approved = state === "done" && this.#gatesPassed.get(number) <= this.#count(number, "approve");
      this.#require(approved, 3, `the gate ${key} of #${number} was passed unapproved`);
    } else if (by) {
      const verb = state === "done" ? "step-complete" : "step-skip";
      this.#require(this.#count(number, verb) > 0, 3, `${key} of #${number} is ${state} unasked`);
    } else if (state === "done" && !step.action && !(step.each && key === step.id)) {
      const answered = this.#answers.get(handoff?.summary) === `${number}/${key}`;
      this.#require(answered, 1, `${key} of #${number} holds what no agent answered for it`);
      this.#require(!this.#recorded.has(handoff?.summary), 1, `a result for ${key} was recorded twice`);
      this.#recorded.add(handoff?.summary);
    }
  }

  /** A route resumes at its step: nothing that is over runs again, and nothing runs early. */
  #checkClaim({ number, route, restarts, stepOrders = {} }, { step: key }) {
    const current = ROUTES[route.name].steps.find((step) => !isOver(route.steps, step));
    const isDue = current?.id === key.split("/")[0] && !(key in route.steps);
    this.#require(isDue, 1, `#${number} started ${key} while it was at ${current?.id}`);
    const isKept = [key, current?.id].some((one) => {
      const { kept } = stepOrders[one] ?? {};
      return kept && (kept.stoppedAt ?? restarts) === restarts;
    });
    this.#require(!isKept, 3, `an agent got ${key} of #${number}, which a writer had kept`);
  }

  opening({ branch }) {
    const number = numberIn(branch);
    const { steps } = ROUTES[routeNameOf(this.#hub.items.get(number))];
    const gates = steps.filter((step) => step.approve && !step.if).length;
    this.#require(this.#count(number, "approve") >= gates, 3, `#${number} was proposed unapproved`);
    const { fails } = this.#hub.commits.get(this.#hub.branches.get(branch));
    this.#require(!fails, 2, `#${number} proposes only a failing test`);
  }

  merging({ branch }) {
    const number = numberIn(branch);
    const { merge } = ROUTES[routeNameOf(this.#hub.items.get(number))];
    this.#require(!merge || this.#count(number, "land") > 0, 2, `#${number} was merged without a person`);
  }
}
