import type { Board } from "../board.ts";
import { AREA, TYPES } from "../filing/labels.ts";
import type { Item } from "../item.ts";
import type { Millis } from "../model/basics.ts";
import type { Actor, Issue, LabelEvent } from "../model/board.ts";
import type { Route } from "../model/route.ts";
import { directionsFor } from "../steering/state.ts";
import { approvalsOn, isApproveCommand } from "../trust.ts";
import { findRoute, namesOf } from "./catalogue.ts";
import { isGuarded, isRouteLabel, type Labelled, matchesOf, namedBy } from "./choose.ts";

// Triagers, bots and issue templates set labels too, and labels choose a route and so its gates.

/** Whose access has to be known before anything here is asked. */
export function labellersOf(board: Board, issue: Issue | undefined): Actor[] {
  const events = issue ? eventsOn(board, issue) : [];
  if (!issue || events.length === 0) return [];
  const approvers = issue.comments.filter(isApproveCommand).map(({ author }) => author);
  return [...[...events, ...issue.labelEvents].map(({ actor }) => actor), ...approvers];
}

/**
 * The labels that choose the route: what others have changed since a writer asked for the work is undone,
 * and only a writer's `route:` label leads past a guarded route.
 */
export function asRequested(board: Board, issue: Issue): Labelled {
  const { catalogue } = board.snapshot;
  const events = eventsOn(board, issue);
  const at = events.length > 0 ? requestedAt(board, issue) : Infinity;
  // Timestamps are whole seconds, so a removal in the second of the request counts as later.
  const counts = (event: LabelEvent) =>
    isByWriter(board, event) || event.at < at || (event.at === at && event.added);
  const labels = [...new Set([...issue.labels, ...events.map(({ label }) => label)])].filter((label) => {
    const history = events.filter((event) => event.label === label);
    if (history.every(counts)) return issue.labels.includes(label);
    return history.findLast(counts)?.added ?? !history[0]?.added;
  });
  const requested = { labels, type: issue.type };
  if (!matchesOf(catalogue, requested).some(({ name }) => isGuarded(findRoute(catalogue, name))))
    return requested;
  const ordered = addedByWriters(board, issue);
  return { ...requested, labels: labels.filter((label) => !isRouteLabel(label) || ordered.includes(label)) };
}

/** The labels that a writer has added, and no writer has removed. */
export function addedByWriters(board: Board, issue: Issue): string[] {
  const last = new Map(
    eventsOn(board, issue)
      .filter((event) => isByWriter(board, event))
      .map(({ label, added }) => [label, added]),
  );
  return [...last].flatMap(([label, added]) => (added ? label : []));
}

/** Anyone's label may call for more care, and only a writer takes that back. */
export function cautionsOn(board: Board, issue: Issue): string[] {
  return [...new Set([...issue.labels, ...asRequested(board, issue).labels])];
}

/** The routes that fit the issue and leave the merge to a person. That and their reviewers hold on any route. */
export function guardsOf({ board, issue }: Item): Route[] {
  if (!issue) return [];
  const { catalogue } = board.snapshot;
  const labels = cautionsOn(board, issue);
  const names = [
    ...matchesOf(catalogue, { labels, type: issue.type }).map(({ name }) => name),
    ...labels.flatMap((label) => namedBy([label]) ?? []),
  ];
  return names.flatMap((name) => findRoute(catalogue, name) ?? []).filter(({ merge }) => merge);
}

/** Each login costs a request, so labels that no route or reviewer asks about are left out. */
function eventsOn({ snapshot: { catalogue } }: Board, { otherLabelEvents }: Issue): LabelEvent[] {
  if (!otherLabelEvents?.length) return [];
  const asked = new Set([
    ...Object.values(TYPES),
    ...namesOf(catalogue, "routes").flatMap((name) => findRoute(catalogue, name)?.when?.labels ?? []),
  ]);
  return otherLabelEvents.filter(
    ({ label }) =>
      asked.has(label) ||
      isRouteLabel(label) ||
      label.startsWith("ai-attempts:") ||
      (catalogue && label.startsWith(AREA)),
  );
}

function isByWriter(board: Board, { actor }: LabelEvent): boolean {
  return board.isTrusted(actor) || board.isLoopLogin(actor);
}

/** When a writer last had the issue before them and asked for the work. Never, for one that is not queued. */
function requestedAt(board: Board, issue: Issue): Millis {
  const { request } = directionsFor(board.ledger, issue.number);
  const times = [
    ...approvalsOn(board, issue).map(({ at }) => at),
    ...issue.labelEvents
      .filter((event) => event.label === "ai-ready" && event.added && isByWriter(board, event))
      // The loop may add the label long after the order that it stands for.
      .map(({ actor, at }) => (request && board.isLoopLogin(actor) ? Math.min(at, request.at) : at)),
    ...(request ? [request.at] : []),
  ];
  return times.length > 0 ? Math.max(...times) : Infinity;
}
