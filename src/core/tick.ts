import { Board, byNumber } from "./board.ts";
import { rememberChanges } from "./history.ts";
import type { ItemNumber } from "./model/basics.ts";
import type { Job } from "./model/ledger.ts";
import type { Plan, Status } from "./model/plan.ts";
import type { Snapshot } from "./model/snapshot.ts";
import type { Write } from "./model/write.ts";
import { REASONS } from "./reasons.ts";
import { closeRepeatedChildren } from "./routes/story/children.ts";
import { Admission } from "./rules/admit.ts";
import { adopt } from "./rules/adopt.ts";
import { advance, conclude, type Step } from "./rules/advance.ts";
import { cleanUp } from "./rules/clean-up.ts";
import { asPullItem } from "./rules/decide.ts";
import { tidy } from "./rules/end.ts";
import { land } from "./rules/land.ts";
import { pickUp, type Skip } from "./rules/pickup.ts";
import { fileOccurrences } from "./rules/schedules.ts";
import { closeStories } from "./rules/stories.ts";
import { createMissingLabels } from "./show/labels.ts";
import { dropPostedVerdicts } from "./show/reviews.ts";
import { show, showSkip, statusOf } from "./show/show.ts";
import { closeSuggestions } from "./show/suggestions.ts";
import { deleteDuplicateReplies, hear, listenEverywhere } from "./steering/hear.ts";
import { held } from "./steering/held.ts";
import { owedWrites } from "./steering/owed.ts";
import { warningsFor } from "./warnings.ts";
import { workListOf } from "./work-list.ts";

/** Decides everything, and does nothing: the same snapshot always gives the same plan. */
export function tick(snapshot: Snapshot): Plan {
  const board = hear(new Board(snapshot));
  const live = Object.values(board.ledger.jobs).filter(({ end }) => !end?.tidied);
  const { adopted, passedOver } = adopt(board, live);
  const advanced = withLanding([...live, ...adopted].sort(byNumber).map((job) => advance(board, job)));

  // Work in flight gets agents and money before new work does.
  const admission = new Admission(
    board,
    everyJob(
      board,
      advanced.map(({ item }) => item.job),
    ),
  );
  const existing = advanced.map((step) => conclude(step, admission.admit(step.item, step.decision)));
  const { picked, skipped } = pickUp(board, existing, admission);

  // A pickup is only a proposal until it is claimed. Until then, a job that it would replace stands.
  const resumed = picked.filter(({ decision }) => decision.reason !== "pickup");
  const steps = lastPerJob([...existing, ...resumed]);
  const shown = steps.map((step) => ({ step, writes: show(step) }));
  const jobs = shown.map(({ step: { item }, writes }) => {
    const job = rememberChanges(board.ledger.jobs[item.job.number], dropPostedVerdicts(item));
    return tidy({ ...item, job }, writes);
  });
  const writes = [
    ...createMissingLabels(board),
    ...owedWrites(board),
    ...deleteDuplicateReplies(board),
    ...shown.flatMap((entry) => entry.writes),
    ...skipped.flatMap((skip) => showSkip(board, skip)),
    ...closeSuggestions(board),
    ...closeStories(board),
    ...closeRepeatedChildren(board),
    ...fileOccurrences(board),
  ];
  const cleanups = cleanUp(board, everyJob(board, [...jobs, ...picked.map(({ item }) => item.job)]));
  listenEverywhere(board);

  return {
    version: 1,
    repository: snapshot.repository.name,
    at: snapshot.now,
    ...workListOf({ steps, picked, skipped, starts: admission.starts, cleanups }),
    items: statuses(board, lastPerJob([...steps, ...picked]), skipped, passedOver),
    agents: jobs.flatMap(({ claims }) => claims).length,
    jobs: jobs.filter((job) => !isRecorded(snapshot, job)),
    starts: admission.starts,
    writes: oncePerReceipt(writes),
    warnings: warningsFor(board),
    gaps: board.gaps(),
    watch: headsToWatch(steps),
    wakeAt: board.wakeAt,
    unsettled: board.unsettled,
  };
}

function withLanding(steps: Step[]): Step[] {
  const line = steps.flatMap(({ item, decision }) => {
    const onPull = asPullItem(item);
    return onPull ? [{ item: onPull, decision }] : [];
  });
  const landings = land(line);
  return steps.map((step) => conclude(step, landings.get(step.item.job.number)));
}

function everyJob({ ledger }: Board, changed: Job[]): Job[] {
  return Object.values({ ...ledger.jobs, ...Object.fromEntries(changed.map((job) => [job.number, job])) });
}

function lastPerJob(steps: Step[]): Step[] {
  return [...new Map(steps.map((step) => [step.item.job.number, step])).values()];
}

function isRecorded({ ledger }: Pick<Snapshot, "ledger">, job: Job): boolean {
  const recorded = ledger.jobs[job.number];
  return job === recorded || JSON.stringify(job) === JSON.stringify(recorded);
}

/** Two jobs can suggest the same follow-up in one tick. */
function oncePerReceipt(writes: Write[]): Write[] {
  return [...new Map(writes.map((write) => [write.receipt ?? write, write])).values()];
}

function statuses(board: Board, steps: Step[], skipped: Skip[], passedOver: Status[]): Status[] {
  // An object lists integer keys in ascending order, which spares a sort of the whole board.
  const known: Record<ItemNumber, Status> = {};
  for (const status of [...steps.map(statusOf), ...passedOver]) known[status.number] = status;
  for (const { entry, decision } of skipped) {
    const { number, title } = entry;
    known[number] = { number, title, reason: decision.reason, detail: decision.detail };
  }
  for (const { number, title, labels } of board.snapshot.index.issues) {
    if (known[number] || board.isGone(number)) continue;
    const labelled = labels.includes("ai-blocked")
      ? "blocked"
      : labels.includes("ai-suggested")
        ? "suggested"
        : "not-queued";
    known[number] = {
      number,
      title,
      ...(labels.includes("holding") ? held(board, number) : { reason: labelled }),
    };
  }
  return Object.values(known);
}

/** A head that already waits for a person is watched too: a late failure takes the hand-off back. */
function headsToWatch(steps: Step[]): string[] {
  const watched = steps.filter(
    ({ item, decision }) =>
      item.pull?.state === "open" && !item.job.stop && !item.job.end && decision.reason !== "held",
  );
  const urgent = watched.filter(({ decision }) => REASONS[decision.reason].turn === "ci");
  const onBase = urgent
    .filter(({ decision }) => decision.reason === "base-red" || decision.reason === "base-pending")
    .map(({ item }) => item.board.snapshot.repository.base.head);
  const waiting = watched.filter(
    ({ decision }) => REASONS[decision.reason].turn === "person" || decision.reason === "dependabot-asked",
  );
  return [...new Set([...onBase, ...[...urgent, ...waiting].flatMap(({ item }) => item.pull?.head ?? [])])];
}
