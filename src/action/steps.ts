import { setOutput, summary } from "@actions/core";
import { LoopError, messageOf } from "../core/errors.ts";
import type { Plan } from "../core/model/plan.ts";
import type { Outcome } from "../core/model/task.ts";
import { type Column, REASONS } from "../core/reasons.ts";
import { engineFor } from "../core/steering/engines.ts";
import { type Artifacts, resultArtifact, TASKS_ARTIFACT } from "../loop/runners/artifacts.ts";
import { jobMinutes } from "../loop/runners/deadline.ts";
import { keepBooks } from "../loop/runners/keep-books.ts";
import type { Runner } from "../loop/runners/open-runner.ts";
import { canStart, planRound } from "../loop/runners/plan-round.ts";
import { reportRound } from "../loop/runners/report-round.ts";
import { runTicket } from "../loop/runners/run-ticket.ts";
import { startWorkflow } from "../loop/runners/start-workflow.ts";
import { parseTickets, ticketFor } from "../loop/runners/ticket.ts";
import type { Inputs } from "./inputs.ts";
import { fail, log, warn } from "./log.ts";
import { renderSummary } from "./summary.ts";

type Step = (runner: Runner, inputs: Inputs, artifacts: Artifacts) => Promise<void>;

export const STEPS: Record<Inputs["step"], Step> = {
  bookkeeping: async (runner) => showBoard(await keepBooks(runner)),

  async plan(runner, { queueMinutes }, artifacts) {
    const { config } = runner.loop;
    const { plan, tasks } = await planRound(runner, queueMinutes);
    for (const task of tasks) {
      await artifacts.writeTask(task);
      log(`#${task.issue.number} ${task.role}: claimed`);
    }
    if (tasks.length > 0) {
      setOutput("claims", tasks.map(ticketFor));
      setOutput(
        "engines",
        Object.fromEntries(tasks.map(({ id, override }) => [id, engineFor(config, override).kind])),
      );
      setOutput("artifact", TASKS_ARTIFACT);
    }
    setOutput("job-minutes", jobMinutes(config));
    setOutput("engine", config.engine.kind);
    await showBoard(plan);
  },

  async agent(runner, { claims }, artifacts) {
    const [ticket, ...others] = parseTickets(claims);
    if (!ticket || others.length > 0) {
      throw new LoopError("usage", "`agent` runs exactly one claim.", {
        hint: "Make a matrix of the plan job's `claims`.",
        usage: true,
      });
    }
    const outcome = await runTicket(runner, ticket, artifacts);
    setOutput("artifact", resultArtifact(ticket));
    setOutput("outcome", outcome.kind);
    const troubled = outcome.kind === "failed" || outcome.kind === "postponed";
    (troubled ? warn : log)(`#${ticket.number} ${ticket.role}: ${renderOutcome(outcome)}`);
  },

  async report(runner, inputs, artifacts) {
    for (const reported of await reportRound(runner, parseTickets(inputs.claims), artifacts)) {
      const name = `#${reported.ticket.number} ${reported.ticket.role}`;
      if (reported.state === "unreported")
        fail(`${name} was not recorded; re-run this job. ${reported.error}`);
      else if (reported.state === "recorded") log(`${name}: ${renderOutcome(reported.outcome)}`);
      else log(`${name}: its claim was gone, so nothing was published`);
    }
    const plan = await keepBooks(runner);
    await showBoard(plan);
    setOutput("next-round", inputs.nextRound && canStart(runner, plan) && (await goOn(runner, inputs)));
  },
};

async function goOn(runner: Runner, { round, maxRounds }: Inputs): Promise<boolean> {
  const later = "The next event or scheduled run goes on.";
  if (round >= maxRounds) {
    warn(`Round ${round} is the last that \`max-rounds\` allows. ${later}`);
    return false;
  }
  const [, workflow = ""] =
    /\/\.github\/workflows\/([^/]+?)@/.exec(process.env.GITHUB_WORKFLOW_REF ?? "") ?? [];
  try {
    await startWorkflow(runner, { workflow, inputs: { round: String(round + 1) } });
    return true;
  } catch (error) {
    warn(`${messageOf(error)} ${error instanceof LoopError ? error.details.hint : ""} ${later}`);
    return false;
  }
}

async function showBoard(plan: Plan): Promise<void> {
  const inColumn = (column: Column) => plan.items.filter(({ reason }) => REASONS[reason].column === column);
  setOutput(
    "merge-ready",
    inColumn("ready").map(({ number, pull }) => pull ?? number),
  );
  setOutput(
    "blocked",
    inColumn("blocked").map(({ number }) => number),
  );
  await summary.addRaw(renderSummary(plan, process.env.GITHUB_SERVER_URL ?? ""), true).write();
}

function renderOutcome(outcome: Outcome): string {
  if (outcome.kind === "reviewed") return outcome.verdict;
  return "detail" in outcome ? `${outcome.kind}: ${outcome.detail}` : outcome.kind;
}
