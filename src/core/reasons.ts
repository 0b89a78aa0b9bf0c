export type Column = "queued" | "working" | "review" | "ready" | "blocked" | "held" | "done" | "suggested";

export type Turn = "agent" | "loop" | "ci" | "github" | "dependabot" | "person" | "nobody";

interface Meaning {
  column: Column;
  turn: Turn;
  /** The state, as a sentence without its full stop. */
  text: string;
  /** What happens next, or what a person should do. */
  next: string;
  /** Takes the place of `next` once there is a pull request. */
  nextOnPull?: string;
}

const RETRY_ISSUE = "add `ai-ready` to the issue";
const RETRY_PULL = "add `ai-review` to the pull request";
const RETRY = `${RETRY_ISSUE} (or \`ai-review\` to a pull request without an issue)`;

const means = (column: Column, turn: Turn, text: string, next: string): Meaning => ({
  column,
  turn,
  text,
  next,
});
const queued = (text: string, next: string) => means("queued", "loop", text, next);
const blocked = (text: string, next: string) => means("blocked", "person", text, next);

/** Every state that an item can be in. The CLI and the comments on GitHub both speak from here. */
// biome-ignore format: one reason a line reads as a table
export const REASONS = {
  // Waiting to be picked up
  pickup: queued("Next to be picked up", "An agent claims it as soon as one is free."),
  "no-slot": queued("Waiting for a free slot", "It starts when other work finishes. `maxInFlight` sets the number of slots."),
  "awaiting-human-limit": queued("Too many pull requests wait for a person", "Merge or close some, or raise `maxAwaitingHuman`."),
  "blocker-open": queued("Blocked by open work", "It starts when its blockers are closed as completed."),
  "blocker-unknown": queued("A blocker could not be read", "It starts when the blocker can be read and is done. Correct the reference if it is wrong."),
  "blocker-dropped": means("queued", "person", "A blocker was closed without being done", "Remove the dependency, or reopen the blocker."),
  "blocker-cycle": means("queued", "person", "Its dependencies form a cycle", "Remove one of the dependencies."),
  overlap: queued("It names a file that work in flight names too", "It starts when that work is merged or closed."),
  "has-pull": means("queued", "person", "Its branch already has a pull request under review", "Merge or close that pull request."),
  "untrusted-labeller": means("queued", "person", "Labelled by someone without write access", "A writer removes `ai-ready` and adds it again, or comments `/ai approve`."),
  "untrusted-author": means("queued", "person", "Written by someone without write access", "A writer reads it and comments `/ai approve`, which approves this exact text."),
  edited: blocked("Edited by someone without write access since it was approved", "A writer reads the new text and comments `/ai approve`."),
  "needs-detail": means("queued", "person", "Flagged as too thin to implement", "Fill it in with `repo-ai edit`, or record why it is enough with `--clear-flags`."),
  "needs-person": means("queued", "person", "Flagged as work for a person", "Do it yourself, or record why an agent can with `repo-ai edit --clear-flags`."),
  "route-unknown": means("queued", "person", "Its route is not known", "Give it one `route:` label that names a route, or add the route to `.repo-ai/routes/` and restart the loop."),
  "attempts-unclear": means("queued", "person", "Its `ai-attempts:` label cannot be followed", "Give it one such label, with a number from 1 to 10."),
  "no-components": means("queued", "person", "Its route needs the repository's components", "Run `repo-ai audit manifest --generate`, commit the file to the default branch, and restart the loop."),
  "not-queued": means("queued", "nobody", "It has the loop's labels, but no writer asked for the work", `A writer can ${RETRY}.`),
  suggested: means("suggested", "nobody", "A reviewer's follow-up", "Add `ai-ready` to have it done. It is closed after 30 quiet days."),
  held: means("held", "nobody", "On hold", "Remove `holding` to let the loop go on."),

  // Waits that are not the issue's fault
  unread: means("working", "github", "GitHub's answer about it was missing or out of date", "The loop reads it again shortly, and changes nothing until then."),
  "tick-full": queued("This tick has started all the tasks it may", "It starts on the next tick. `maxTasksPerTick` sets the number."),
  "engine-paused": queued("The engine is paused", "Work goes on by itself when the pause ends."),
  paused: queued("Paused by a writer", "Work goes on when the pause ends, or after `repo-ai resume` or a comment `/ai resume --all`."),
  "issue-paused": queued("This issue is paused", "Work goes on when the pause ends, or after `repo-ai resume <n>` or a comment `/ai resume`."),
  postponed: queued("Postponed by trouble that is not this issue's fault", "The loop tries again by itself, and no attempt is used."),
  "day-budget": queued("Today's budget is spent", "Work goes on at 00:00 UTC, or when `budgetDayUsd` is raised."),
  "budget-reserved": queued("Running tasks hold the rest of the budget", "It starts when one of them finishes."),
  "base-red": means("review", "ci", "A check fails here, and on the base branch too", "Fix the base branch. The loop then updates this one, and no round is used."),
  "base-pending": means("review", "ci", "A check fails here, and is still running on the base branch", "If it passes there, this goes to a fixer. If it fails there too, no round is used."),

  // Building
  "to-implement": means("working", "loop", "Waiting for an implementer", "An agent claims it as soon as one is free."),
  implementing: means("working", "agent", "Being implemented", "The loop then checks the work and opens a pull request."),
  "to-step": means("working", "loop", "Waiting for an agent for the next step of its route", "An agent claims it as soon as one is free."),
  "step-running": means("working", "agent", "A step of its route is under way", "The route then goes on."),
  "to-attempt": means("working", "loop", "Waiting for agents for its attempts", "Agents claim them as soon as they are free."),
  attempting: means("working", "agent", "Several attempts are being made and reviewed", "One of them is then picked and published."),
  publishing: means("working", "loop", "The picked attempt is being published", "Its verdicts go with it."),
  "opening-pull": means("working", "loop", "Implemented and pushed", "The loop opens the pull request."),
  "to-fix": means("working", "loop", "Sent back", "A fixer claims it as soon as an agent is free."),
  fixing: means("working", "agent", "Being fixed", "The fix is then reviewed."),
  "to-resolve": means("working", "loop", "It conflicts with its base", "An agent resolves the conflicts, which uses no fix round."),
  resolving: means("working", "agent", "Its conflicts are being resolved", "It is reviewed again if its diff changes."),

  // Review and CI
  "to-review": means("review", "loop", "Waiting for review", "Reviewers claim it as soon as agents are free."),
  reviewing: means("review", "agent", "Being reviewed", "The verdicts are posted as reviews."),
  "ci-pending": means("review", "ci", "Reviewed, and waiting for CI", "The loop goes on when the checks finish."),
  "ci-rerun": means("review", "ci", "A check failed, and gets one free re-run", "A second failure goes to a fixer."),
  "dependabot-asked": means("review", "dependabot", "Dependabot has been asked to redo it", "The new head is then reviewed."),
  "updating-branch": means("review", "github", "Being brought up to date with its base", "CI then runs again. The verdicts stand if the diff does not change."),
  "mergeability-unknown": means("review", "github", "GitHub is working out whether it can merge", "The loop asks again shortly."),

  // Landing
  "merge-ready": means("ready", "person", "Reviewed, green and mergeable", "Merge it, or send it back: request changes, comment on a line, or add `ai-changes`."),
  "needs-approval": means("ready", "person", "Reviewed and green; it lacks only a person's approval", "Approve and merge it, or request changes."),
  "ci-settling": means("review", "ci", "Green so far; waiting in case another check appears", "The loop then merges it. Required checks in the branch rules remove this wait."),
  "queued-to-merge": means("review", "loop", "In line to be merged", "The loop merges one pull request at a time."),
  "in-merge-queue": means("review", "github", "In the merge queue", "GitHub merges it when the queue's checks pass."),
  merging: means("review", "loop", "Being merged", "The loop then closes the issue and cleans up."),
  draft: means("review", "person", "Reviewed and green, but a draft", "Mark it ready for review."),

  // Needs a person, and goes on by itself once they have acted
  "to-pick": blocked("Its attempts have finished", "Run `repo-ai pick <n> <attempt>`, or comment `/ai pick <attempt>`."),
  "ci-approval": blocked("Its workflow runs wait for a writer's approval, as they do when the Actions token opens or updates a pull request", "Approve the runs on the pull request. An App or personal token avoids this."),
  "ci-missing": blocked("A required check never started", "Start it, or correct the branch rules or the workflow's path filter."),
  "ci-stuck": blocked("A check has been pending for six hours", "Re-run it."),
  "threads-open": blocked("The branch rules need every review thread resolved", "Resolve the open threads."),
  "rules-block": blocked("A branch rule that the loop cannot meet blocks the merge", "See the pull request's merge box."),
  "update-refused": blocked("The branch could not be brought up to date with its base", "Update the branch yourself."),
  "default-branch": blocked("It needs a change, and the loop never pushes to the default branch", "Make the change yourself. The new head is then reviewed."),
  "role-unknown": blocked("It awaits a role that this checkout does not define", "Update the checkout and restart the loop. If a reviewer was removed, add `ai-review`; if a step's role was, reassign the step."),
  "dependabot-stalled": blocked("Dependabot has not produced a green, mergeable head", "Fix it or close it yourself. The loop never pushes to Dependabot's branches."),

  // Stopped until a person starts it again
  question: blocked("The agent has a question", "Answer in a comment, and the agent goes on."),
  "agent-blocked": blocked("The agent cannot go on", `Remove the obstacle, then ${RETRY}.`),
  "no-change": { ...blocked("The agent changed nothing", `If it is right, close the issue. If not, say what is missing and ${RETRY}.`), nextOnPull: "If it is right, add `ai-review` to have the pull request reviewed as it is. If not, say what is missing and add `ai-changes`." },
  "check-failed": blocked("A check still fails, so nothing was pushed", `The work is kept. Give a hint in a comment, then ${RETRY}.`),
  "check-cannot-run": blocked("A check cannot run on this machine, so nothing was pushed", `The work is kept. Correct the check, \`installCommand\` or the setting named above, restart the loop, then ${RETRY}.`),
  "install-failed": blocked("The dependencies cannot be installed", `Remove the cause, or correct \`installCommand\` or the setting named above and restart the loop. Then ${RETRY}.`),
  "task-budget": blocked("The task reached its budget", `The work is kept. To go on, ${RETRY}. \`budgetTaskUsd\` sets the cap.`),
  "task-timeout": blocked("The task reached its time limit", `The work is kept. To go on, ${RETRY}. \`taskMinutes\` sets the limit.`),
  "issue-budget": blocked("The issue reached its budget", `For a fresh one, ${RETRY}. \`budgetIssueUsd\` and \`budgetTokens\` set the caps.`),
  "secret-found": blocked("The work holds what looks like a secret, so nothing was pushed", `The work is kept. To have the agent take it out, say so in a comment and ${RETRY}.`),
  unpublishable: blocked("The work cannot be published as it is", `The work is kept. Say what to change in a comment, then ${RETRY}.`),
  "push-refused": blocked("GitHub refused the push", `The work is kept. Push it yourself, or remove the cause and ${RETRY}.`),
  "pull-refused": blocked("GitHub refused to open the pull request", `The branch is pushed. Remove the cause, then ${RETRY}.`),
  "workflow-approval": blocked("The work changes workflows, and a push would run them", "A writer reads the change above and comments `/ai approve`."),
  "step-approval": blocked("Its route waits for a writer's approval", "A writer reads the above and comments `/ai approve`. Closing the issue ends the work."),
  "step-refused": blocked("GitHub refused what a step of its route had to write", `Remove the cause, then ${RETRY}.`),
  "step-blocked": blocked("A writer has blocked a step of its route", `To go on with that step, ${RETRY}.`),
  "step-assigned": blocked("A step of its route is a person's to do", `Comment \`/ai step complete <step> <summary>\` when it is done. To give it back to an agent, ${RETRY}.`),
  "attempts-spent": blocked("The agent failed too many times in a row", `Look into the failure, then ${RETRY}.`),
  "rounds-spent": blocked("The fix rounds are used up, and it has not passed", "Finish it yourself and add `ai-review`, or add `ai-changes` for more rounds."),
  "conflicts-persist": blocked("It keeps conflicting with its base", "Resolve the conflicts yourself, then add `ai-review`."),
  "dependabot-findings": blocked("A reviewer objects to this update", "Merge or close it yourself. The loop never pushes to Dependabot's branches."),
  blocked: blocked("Labelled `ai-blocked`", `To start again, ${RETRY}.`),

  // Over
  merged: means("done", "nobody", "Merged", "Nothing is left to do."),
  completed: means("done", "nobody", "Its route is complete", `Nothing is left to do. To run it again, ${RETRY}.`),
  closed: means("done", "nobody", "The pull request was closed without merging", `To start again, ${RETRY}.`),
  cancelled: means("done", "nobody", "Cancelled", `The work so far is kept. To go on, ${RETRY}.`),
} satisfies Record<string, Meaning>;

export type Reason = keyof typeof REASONS;

/** The next step for one item in particular. A pull request without an issue goes by its own number. */
export function nextStepOf({
  reason,
  number,
  pull,
}: {
  reason: Reason;
  number: number;
  pull?: number;
}): string {
  const { next, nextOnPull = next }: Meaning = REASONS[reason];
  return (pull === undefined ? next : nextOnPull).replace(RETRY, pull === number ? RETRY_PULL : RETRY_ISSUE);
}
