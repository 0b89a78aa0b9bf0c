import type { Board } from "../board.ts";
import { newLabelEvents } from "../echo.ts";
import { pathsOf } from "../issue-text/paths.ts";
import { branchFor, newJob, numberIn, restart } from "../job.ts";
import type { ItemNumber } from "../model/basics.ts";
import type { Branch, Comment, Issue, Pull } from "../model/board.ts";
import type { Job } from "../model/ledger.ts";
import { chooseRoute } from "../routes/choose.ts";
import { asRequested } from "../routes/labels.ts";
import { onRoute } from "../routes/progress.ts";
import { SECOND } from "../time.ts";
import { isApproveCommand, lastAdded } from "../trust.ts";

/** The job for an issue that is being picked up: its earlier one restarted, a recovered one, or a new one. */
export function openJob(
  board: Board,
  issue: Issue,
  requestedBy: string,
  previous: Job | undefined,
): Job | undefined {
  const paths = pathsOf(issue);
  if (previous?.stop) {
    const commands = [
      ...newLabelEvents(previous, issue, "ai-ready", true),
      ...newLabelEvents(previous, issue, "ai-wip", false),
    ];
    return {
      ...restart(previous),
      requestedBy,
      paths,
      seen: [...previous.seen, ...commands.map(({ id }) => id)],
    };
  }

  const branches = board.snapshot.index.branches
    .filter(({ name }) => numberIn(name) === issue.number)
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const identity = {
    number: issue.number,
    origin: "issue",
    requestedBy,
    branch: freeBranch(issue, branches, previous),
  } as const;
  const { restarts, spend, spendBefore, lapsed } = previous ? restart(previous) : newJob(identity);
  const seen = [...issue.labelEvents, ...issue.comments.filter(isApproveCommand)].map(({ id }) => id);
  const { catalogue } = board.snapshot;
  const job = {
    ...onRoute(newJob(identity), catalogue, chooseRoute(catalogue, asRequested(board, issue)).name),
    restarts,
    spend,
    spendBefore,
    lapsed,
    history: previous?.history,
    news: previous?.news,
    compared: previous?.compared,
    paths,
    seen,
    textHash: issue.textHash,
  };

  for (const { name, pulls } of branches) {
    const open = pulls.filter(({ state }) => state === "open").map(({ number }) => number);
    if (open.length === 0) continue;
    const number = Math.min(...open);
    const ours = job.route ? isProposedByUs(board, number) : true;
    if (ours === undefined) return undefined;
    if (ours) return takeOver(board, { ...job, branch: name }, number);
  }

  const ended = previous ? undefined : endedPull(issue, branches);
  if (ended) return takeOver(board, { ...job, branch: ended.branch }, ended.number);

  const pushed = branches.find((branch) => awaitsItsPull(branch, issue, previous));
  // What a route has pushed may be only its first step, such as a failing test.
  if (!pushed || pushed.fromRoute || job.route || previous?.route) return job;
  return {
    ...job,
    branch: pushed.name,
    proposal: { title: issue.title, body: "Recovered from its branch." },
  };
}

/** Anyone can open a pull request from a route's half-done branch, which must not take the place of its steps. */
function isProposedByUs(board: Board, number: ItemNumber): boolean | undefined {
  const pull = board.pull(number);
  if (!pull || !board.knowsAccessOf([pull.author])) return undefined;
  return board.isTrusted(pull.author) || board.isLoopLogin(pull.author);
}

/** One that was merged or closed while the ledger was lost, and after the last request for the work. */
function endedPull(issue: Issue, branches: Branch[]): { branch: string; number: ItemNumber } | undefined {
  if (issue.labels.includes("ai-ready")) return undefined;
  const requestedAt = lastAdded(issue, "ai-ready")?.at ?? 0;
  return branches
    .flatMap(({ name, pulls }) => pulls.map((pull) => ({ ...pull, branch: name })))
    .find(({ closedAt = 0 }) => closedAt > requestedAt);
}

/** Work that the loop pushed, but whose pull request was never opened. */
function awaitsItsPull({ name, pulls }: Branch, issue: Issue, previous: Job | undefined): boolean {
  if (pulls.length > 0) return false;
  if (previous) return name === previous.branch && previous.pull === undefined;
  return issue.labels.includes("ai-wip") || name.startsWith(branchFor(issue.number, issue.title));
}

/** Its verdicts are gone, so it is reviewed again. Feedback on the current head is still owed an answer. */
function takeOver(board: Board, job: Job, number: number): Job | undefined {
  const pull = board.pull(number);
  if (!pull) return undefined;
  const history = [...pull.labelEvents, ...saidOfEarlierHeads(pull)];
  return { ...job, pull: number, seen: [...job.seen, ...history.map(({ id }) => id)] };
}

/** A comment on a line comes in a review, whose commit it shares. Their times can differ by a second. */
function saidOfEarlierHeads({ head, reviews, threads }: Pull): Comment[] {
  const ofHead = reviews.filter(({ commit }) => commit === head);
  const inline = threads
    .flatMap(({ comments }) => comments)
    .filter(
      ({ author, at }) => !ofHead.some((review) => review.author === author && review.at <= at + SECOND),
    );
  return [...reviews.filter(({ commit }) => commit !== head), ...inline];
}

/** Work branches only move forward, so a fresh start needs a fresh name. */
function freeBranch(issue: Issue, branches: Branch[], previous: Job | undefined): string {
  const taken = new Set(branches.map(({ name }) => name));
  // Cancelled before any push: the same name finds the same workspace, with the work so far.
  if (previous && previous.pull === undefined && !taken.has(previous.branch)) return previous.branch;
  if (previous) taken.add(previous.branch);
  const plain = branchFor(issue.number, issue.title);
  let name = plain;
  for (let count = 2; taken.has(name); count++) name = `${plain}-${count}`;
  return name;
}
