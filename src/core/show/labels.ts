import type { Board } from "../board.ts";
import { echoesFor, newLabelEvents } from "../echo.ts";
import { type Decision, type Item, subjectOf } from "../item.ts";
import { ISSUE_LABELS, LABELS, type Label, PULL_LABELS } from "../labels.ts";
import type { ReviewerRole } from "../model/basics.ts";
import type { Conversation } from "../model/board.ts";
import type { Write } from "../model/write.ts";
import { REASONS } from "../reasons.ts";
import { reviewOf } from "../verdicts.ts";

const PASSED: Record<ReviewerRole, Label[]> = {
  "review-code": ["ai-ok-code"],
  "review-sec": ["ai-ok-sec"],
  "review-docs": ["ai-ok-code", "ai-ok-sec"],
};

export function createMissingLabels({ snapshot }: Board): Write[] {
  return Object.entries(LABELS)
    .filter(([name]) => !snapshot.repository.labels.includes(name))
    .map(([name, look]) => ({ item: 0, action: { kind: "create-label", name, ...look } }));
}

/** The difference between the labels that the job's state calls for and those that are there. */
export function showLabels(item: Item, decision: Decision): Write[] {
  const { job, issue, pull } = item;
  const { column } = REASONS[decision.reason];
  const onIssue: Label[] = column === "done" ? [] : [column === "blocked" ? "ai-blocked" : "ai-wip"];
  // An `ai-ready` that has not been acted on is a person's request, and must stay.
  const requested = issue?.state === "open" && newLabelEvents(job, issue, "ai-ready", true).length > 0;
  const managed = ISSUE_LABELS.filter((label) => label !== "ai-ready" || !requested);
  return [
    ...(issue ? converge(item, issue, managed, onIssue) : []),
    ...(pull ? converge(item, pull, PULL_LABELS, pullLabels(item, decision)) : []),
  ];
}

function pullLabels({ job }: Item, { reason, labels = [], notes = [] }: Decision): Label[] {
  const { column } = REASONS[reason];
  if (column === "done") return [];
  if (column === "blocked") return ["ai-blocked"];
  const noted: Label[] = notes.length > 0 ? ["ai-notes"] : [];
  if (column === "ready") return ["merge-ready", ...noted];
  const passes = reviewOf(job).verdicts.filter(({ verdict }) => verdict !== "changes");
  return [...labels, ...passes.flatMap(({ role }) => PASSED[role] ?? []), ...noted];
}

/** Adding comes first, so that a crash in between never leaves an item without a label and off the board. */
function converge(item: Item, on: Conversation, managed: readonly Label[], wanted: Label[]): Write[] {
  const change = (kind: "add-labels" | "remove-labels", labels: Label[]): Write[] => {
    if (labels.length === 0) return [];
    const echoes = echoesFor(item, on, labels, kind === "add-labels");
    return [
      {
        item: item.job.number,
        action: { kind, on: subjectOf(on), labels },
        ...(echoes.length > 0 && { echoes }),
      },
    ];
  };
  return [
    ...change(
      "add-labels",
      managed.filter((label) => wanted.includes(label) && !on.labels.includes(label)),
    ),
    ...change(
      "remove-labels",
      managed.filter((label) => !wanted.includes(label) && on.labels.includes(label)),
    ),
  ];
}
