import { type Board, byNumber, sameLogin } from "../../board.ts";
import { subjectOf } from "../../item.ts";
import { isOwn } from "../../marker.ts";
import type { ItemNumber } from "../../model/basics.ts";
import type { Issue, LabelEvent } from "../../model/board.ts";
import type { ApprovedStory } from "../../model/route.ts";
import type { Write } from "../../model/write.ts";
import { onceFor, writeOnce } from "../../receipt.ts";

export function markOfChild(story: ItemNumber, { plannedAt }: ApprovedStory, id: string): string {
  return `story:${story}:${plannedAt}:${id}`;
}

/** Whether the loop filed it from a plan that a writer approved. The ledger says so, and never a marker. */
export function isPlanned({ ledger }: Board, { number }: Issue): boolean {
  return Object.values(ledger.jobs).some(
    ({ route }) => route?.story && Object.values(route.story.filed).includes(number),
  );
}

/** The `ai-ready` that it was filed with counts as the writer's. A later one by the same bot vouches for nothing. */
export function isPlannedRequest(board: Board, issue: Issue, labelled: LabelEvent): boolean {
  const first = issue.labelEvents.find(({ label }) => label === "ai-ready");
  return labelled === first && sameLogin(labelled.actor, issue.author) && isPlanned(board, issue);
}

/** Of two sub-issues that a lost reply made for one entry of a plan, the one in the ledger stays. */
export function isRepeatedChild(board: Board, issue: Issue): boolean {
  if (!board.isLoopLogin(issue.author)) return false;
  return Object.values(board.ledger.jobs).some(({ number: story, route }) => {
    const approved = route?.story;
    return (
      approved &&
      Object.entries(approved.filed).some(
        ([id, number]) => number !== issue.number && isOwn(board, issue, markOfChild(story, approved, id)),
      )
    );
  });
}

export function closeRepeatedChildren(board: Board): Write[] {
  return board.snapshot.issues
    .filter((issue) => issue.state === "open" && isRepeatedChild(board, issue))
    .sort(byNumber)
    .flatMap((issue) =>
      writeOnce(board, onceFor(issue.number, "repeat"), {
        kind: "close-issue",
        on: subjectOf(issue),
        completed: false,
      }),
    );
}
