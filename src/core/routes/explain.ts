import type { Board } from "../board.ts";
import { newJob } from "../job.ts";
import type { Issue } from "../model/board.ts";
import { findRoute, namesOf } from "./catalogue.ts";
import { chooseRoute, DEFAULT_ROUTE, explainUnknown, matchesOf, renderRule } from "./choose.ts";
import { asRequested, labellersOf } from "./labels.ts";
import { onRoute } from "./progress.ts";
import { routeStatusOf } from "./status.ts";

const IGNORED = " (a label change by someone without write access does not count)";

/** Which route an issue is on or would take, why, and what else it could take. */
export function explainRoute(board: Board, issue: Issue) {
  const { number } = issue;
  const { catalogue } = board.snapshot;
  if (!board.knowsAccessOf(labellersOf(board, issue))) return undefined;
  const requested = asRequested(board, issue);
  const choice = chooseRoute(catalogue, requested);
  const ignored = chooseRoute(catalogue, issue).name === choice.name ? "" : IGNORED;
  const recorded = board.ledger.jobs[number];
  const job = recorded?.end ? undefined : recorded;
  const name = job ? (job.route?.name ?? DEFAULT_ROUTE) : choice.name;
  const unstarted = onRoute(
    newJob({ number, origin: "issue", branch: "", requestedBy: "" }),
    catalogue,
    name,
  );
  const steps = routeStatusOf({ board, job: job ?? unstarted })?.steps ?? [];
  const matches = matchesOf(catalogue, requested);
  return {
    number,
    route: name,
    why:
      name === choice.name
        ? choice.why + ignored
        : `the work began on it, though its labels now choose ${choice.name}`,
    problem: findRoute(catalogue, name) ? undefined : explainUnknown(catalogue, name),
    started: job !== undefined,
    steps: job ? steps : steps.map((step) => ({ ...step, state: "pending" as const })),
    alternatives: namesOf(catalogue, "routes").flatMap((other) => {
      const route = other !== name && findRoute(catalogue, other);
      if (!route) return [];
      const fits = matches.some((match) => match.name === other);
      return {
        name: other,
        label: `route:${other}`,
        rule: renderRule(other, route),
        fits,
        description: route.description,
      };
    }),
  };
}
