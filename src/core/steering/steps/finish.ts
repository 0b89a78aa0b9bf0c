import type { Job } from "../../model/ledger.ts";
import type { StepRecord } from "../../model/route.ts";
import { isOver, noteOf, recordOf, withRecord } from "../../routes/progress.ts";
import { pushedByHand } from "../../rules/pushed-head.ts";
import { LIMITS } from "../../text.ts";
import { already, done, type Effect, misuse, type OrderOf, type Origin, refuse } from "../target.ts";
import { builds, interrupt, type Place, refuseOver, release } from "./place.ts";

export function skipStep(place: Place, _: OrderOf<"step-skip">, { by }: Origin): Effect {
  const { item, step, key, name, when } = place;
  if (recordOf(item.job, key)?.state === "skipped") return already(`${name} is skipped.`);
  if (when === "over") return refuseOver(place);
  if (step.approve) return refuseGate(place);
  if (key === step.id && builds(step) && !item.job.proposal && !hasOtherBuilder(place))
    return refuse(
      `Without ${name} there would be no work to propose.`,
      "`step reassign` gives it to someone else, and closing the issue ends the work.",
    );
  return { response: done(`${name} is skipped.`), job: finish(place, { state: "skipped", by }) };
}

export function completeStep(place: Place, order: OrderOf<"step-complete">, { by }: Origin): Effect {
  const { route, step, key, name, when } = place;
  const summary = order.summary.trim();
  if (summary === "" || summary.length > LIMITS.pullBody)
    return misuse(
      `A summary has 1 to ${LIMITS.pullBody} characters, and this one ${summary.length}.`,
      "Say what the next steps need to know.",
    );
  if (when === "over") return refuseOver(place);
  if (step.approve) return refuseGate(place);
  if (route.steps[route.steps.indexOf(step) + 1]?.action === "story")
    return refuse(
      `The loop files the plan that ${name} returns, and cannot read one from a summary.`,
      "Comment what the plan should be and `step retry` it, or `step skip` it and file the sub-issues yourself.",
    );
  if (when === "ahead")
    return refuse(
      `The route has not reached ${name}.`,
      "`step reassign --person` keeps it for you until then.",
    );

  const job = finish(place, {
    state: "done",
    by,
    handoff: noteOf(summary),
  });
  const response = done(`${name} is done, and hands on your summary.`);
  return key === step.id && builds(step)
    ? takeWork(place, { response, job }, summary, by)
    : { response, job };
}

/** An order can be given under a bot's token, or before the question was asked. An approval can be neither. */
function refuseGate({ name }: Place): Effect {
  return refuse(`${name} is a writer's approval.`, "Comment `/ai approve` once it asks.");
}

function finish(place: Place, record: Omit<StepRecord, "at">): Job {
  const { item, key } = place;
  return withRecord(release(interrupt(place), key), key, { ...record, at: item.board.now });
}

/** One that is still to run, and would leave more than a failing test. */
function hasOtherBuilder({ item, route, step }: Place): boolean {
  return route.steps.some(
    (other) => other !== step && builds(other) && other.expect !== "failing-test" && !isOver(item.job, other),
  );
}

/** What a person has pushed for the last builder's step is proposed in their words, and then reviewed like any work. */
function takeWork(
  place: Place,
  effect: Required<Pick<Effect, "response" | "job">>,
  body: string,
  by: string,
): Effect {
  const { board, issue } = place.item;
  const { job } = effect;
  if (hasOtherBuilder(place)) return effect;
  if (pushedByHand(place.item)) {
    const agent = `${job.agent ?? board.config.engine.kind}, with changes by ${by}`;
    return {
      ...effect,
      job: { ...job, agent, proposal: { title: job.proposal?.title ?? issue?.title ?? job.branch, body } },
    };
  }
  if (job.proposal) return effect;
  return refuse(
    `Nothing has been pushed for ${place.name}.`,
    `Push your work to ${job.branch} first, or run \`repo-ai workspace hand-back ${job.number}\`.`,
  );
}
