import { setTimeout as sleep } from "node:timers/promises";
import { keptUnder } from "../../core/attempts/workspaces.ts";
import { isTemporary, LoopError, messageOf } from "../../core/errors.ts";
import { findClaim } from "../../core/ledger/claims.ts";
import type { Job } from "../../core/model/ledger.ts";
import { isBuilder } from "../../core/roles.ts";
import { SECOND } from "../../core/time.ts";
import { type Reported, report } from "../report.ts";
import type { Artifacts } from "./artifacts.ts";
import { keepWork, pruneKeptWork } from "./keep-work.ts";
import type { Runner } from "./open-runner.ts";
import { fetchPublished, receiveResult } from "./receive-result.ts";
import type { Ticket } from "./ticket.ts";

/** With `error`, nothing was recorded, and the claim stands until the job is run again or its deadline. */
export type TicketReport = { ticket: Ticket } & (Reported | { state: "unreported"; error: string });

const PAUSES = [1, 4, 15, 40].map((seconds) => seconds * SECOND);

/** Records what each agent job came to. Trouble with one never keeps the others from being recorded. */
export async function reportRound(
  runner: Runner,
  tickets: Ticket[],
  artifacts: Artifacts,
): Promise<TicketReport[]> {
  const reports: TicketReport[] = [];
  for (const ticket of tickets) {
    const reported = await persist(runner, () => reportTicket(runner, ticket, artifacts)).catch(
      (error: unknown) => ({ state: "unreported", error: messageOf(error) }) as const,
    );
    reports.push({ ticket, ...reported });
  }
  const { jobs } = runner.loop.ledger.last();
  const published = reports.filter(isPublished).flatMap(({ ticket }) => {
    const job = jobs[ticket.number];
    return job ? nameOf(ticket, job) : [];
  });
  await pruneKeptWork(runner, published).catch((error: unknown) => runner.warn(messageOf(error)));
  return reports;
}

async function reportTicket(runner: Runner, ticket: Ticket, artifacts: Artifacts): Promise<Reported> {
  const { loop, worker } = runner;
  const ledger = await loop.ledger.read();
  const job = ledger.jobs[ticket.number];
  const claim = findClaim(ledger, ticket.id)?.claim;
  if (!job || ![...job.claims, ...job.lapsed].some(({ id }) => id === ticket.id))
    return { state: "unknown", outcome: { kind: "released" } };
  if (claim && (claim.role !== ticket.role || claim.head !== ticket.head)) {
    throw new LoopError(
      "claim-differs",
      "The ledger's claim has another role or head than the plan job gave.",
      {
        hint: "Pass the plan job's `claims` output unchanged.",
      },
    );
  }

  const builds = isBuilder(ticket.role);
  const published = builds ? await fetchPublished(loop.git, ticket, claim?.base ?? baseOf(job)) : [];
  const result = await receiveResult(loop, ticket, artifacts);
  const keep = async () => {
    try {
      const bundle = builds && (await artifacts.find(ticket, "save.bundle"));
      if (bundle)
        await persist(runner, () => keepWork(runner, { bundle, branch: nameOf(ticket, job), published }));
    } catch (error) {
      runner.warn(`The unpublished work on #${ticket.number} is only in its artifact. ${messageOf(error)}`);
    }
  };

  // Once the claim is settled another round may start on the issue, so the save goes first where it can.
  const mayPublish = result.outcome.kind === "built";
  if (!mayPublish) await keep();
  const reported = await report(loop, result, worker.vet);
  if (mayPublish && !isPublished(reported)) await keep();
  return reported;
}

/** A result has been paid for, so a short outage is waited out. */
async function persist<T>({ warn, signal }: Runner, attempt: () => Promise<T>): Promise<T> {
  for (const pause of PAUSES) {
    try {
      return await attempt();
    } catch (error) {
      if (!isTemporary(error)) throw error;
      warn(error.message);
      await sleep(pause, undefined, { signal });
    }
  }
  return attempt();
}

const nameOf = ({ kept }: Ticket, { branch }: Job) => keptUnder({ branch, workspace: kept });
const baseOf = (job: Job) => job.change?.base ?? "HEAD";

function isPublished(reported: Reported | TicketReport): boolean {
  return reported.state === "recorded" && reported.outcome.kind === "built";
}
