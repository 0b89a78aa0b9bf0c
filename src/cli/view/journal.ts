import type { Plan } from "../../core/model/plan.ts";
import type { Outcome, Task } from "../../core/model/task.ts";
import type { Action } from "../../core/model/write.ts";
import { REASONS, type Reason } from "../../core/reasons.ts";
import { plural } from "../../core/text.ts";
import type { Performed } from "../../loop/execute-writes.ts";
import type { RunEvent } from "../../loop/run/events.ts";
import { EMPTY_BOARD, renderName, renderState, shorten } from "./board.ts";
import { renderClock, renderPerformed, renderRemoval } from "./plan.ts";

/** Writes that only repeat what the lines about tasks and states say. */
const ROUTINE = new Set<Action["kind"]>([
  "create-label",
  "add-labels",
  "remove-labels",
  "create-comment",
  "update-comment",
  "assign",
  "unassign",
  "post-review",
  "resolve-thread",
  "rerun-checks",
  "update-branch",
  "merge",
  "delete-branch",
]);

/** States that the next line replaces within moments. */
const PASSING = new Set<Reason>([
  "opening-pull",
  "to-review",
  "merging",
  "pickup",
  "tick-full",
  "budget-reserved",
  "unread",
]);

const MOST_NEW_STATES = 30;

export function renderOutcome(outcome: Outcome): string {
  switch (outcome.kind) {
    case "built":
      return `built ${outcome.work.commit.slice(0, 7)}: ${shorten(outcome.work.summary, 80)}`;
    case "reviewed":
      return outcome.verdict === "pass" ? "pass" : `${outcome.verdict}: ${shorten(outcome.summary, 100)}`;
    case "reported":
      return `reported: ${shorten(outcome.handoff.summary, 100)}`;
    case "stopped":
      return `stopped (${outcome.reason})`;
    case "released":
      return "interrupted; its work is kept";
    default:
      return `${outcome.kind}: ${shorten(outcome.detail, 300)}`;
  }
}

function renderCause({ role, issue, findings, feedback, failedChecks, issueEdited, step }: Task): string {
  if (role === "implement" || step) return `: ${shorten(issue.title, 60)}`;
  const causes = [
    findings.length > 0 && plural(findings.length, "review finding"),
    failedChecks.length > 0 && `failing CI (${shorten(failedChecks.map(({ name }) => name).join(", "), 60)})`,
    feedback.length > 0 && "a person's feedback",
    issueEdited && "the issue was edited",
  ].filter(Boolean);
  return role === "fix" && causes.length > 0 ? `: ${causes.join(", ")}` : "";
}

function renderWrite({ write, outcome }: Performed): string[] {
  if (outcome.state === "done" && ROUTINE.has(write.action.kind)) return [];
  if (outcome.state === "done" && write.action.kind === "create-pull" && outcome.number)
    return [`#${write.item} opened PR #${outcome.number}`];
  return [renderPerformed({ write, outcome })];
}

/** Turns a running loop's events into lines, saying each thing once. */
export class Journal {
  #said = new Set<string>();
  #kept = new Set<string>();

  linesFor(event: RunEvent): string[] {
    switch (event.kind) {
      case "board":
        return this.#news(event.plan);
      case "started":
        return [`#${event.task.issue.number} ${event.task.role} started${renderCause(event.task)}`];
      case "activity":
        return [];
      case "finished": {
        const late = event.state === "recorded" ? "" : " (its claim was gone, so nothing was published)";
        return [`#${event.task.issue.number} ${event.task.role}: ${renderOutcome(event.outcome)}${late}`];
      }
      case "wrote":
        return renderWrite(event);
      case "removed":
        if (this.#kept.has(event.workspace) && event.kept) return [];
        if (event.kept) this.#kept.add(event.workspace);
        return [renderRemoval(event)];
      case "trouble":
        return [`${event.message} Trying again at ${renderClock(event.until)}.`];
    }
  }

  #news({ items, warnings }: Plan): string[] {
    const states = items
      .filter(({ reason }) => REASONS[reason].turn !== "agent" && !PASSING.has(reason))
      .map((status) => `${renderName(status)} ${renderState(status)}`);
    const lines = [...warnings, ...(items.length > 0 ? states : [EMPTY_BOARD])];
    const news = lines.filter((line) => !this.#said.has(line));
    this.#said = new Set(lines);
    return news.length > MOST_NEW_STATES
      ? [...news.slice(0, MOST_NEW_STATES), `… and ${news.length - MOST_NEW_STATES} more`]
      : news;
  }
}
