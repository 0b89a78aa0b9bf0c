import { typeOf } from "../filing/labels.ts";
import type { Issue } from "../model/board.ts";
import type { Catalogue, Route } from "../model/route.ts";
import { findRoute, namesOf } from "./catalogue.ts";

export const DEFAULT_ROUTE = "change";
const PREFIX = "route:";

export type Labelled = Pick<Issue, "labels" | "type">;

export interface Choice {
  /** No route has it, when the labels name one that does not exist, or several. */
  name: string;
  why: string;
}

/** A `route:` label decides; then a route's own labels; then its types. Labels are in lower case. */
export function chooseRoute(custom: Catalogue | undefined, issue: Labelled): Choice {
  const named = namedBy(issue.labels);
  if (named !== undefined) return { name: named, why: "its `route:` label names it" };
  const [first] = matchesOf(custom, issue);
  return first ?? { name: DEFAULT_ROUTE, why: "it has no `route:` label, and no other route's rule fits" };
}

export function isRouteLabel(label: string): boolean {
  return label.startsWith(PREFIX);
}

/** It needs a person, to merge or to approve. */
export function isGuarded(route: Route | undefined): boolean {
  return route !== undefined && (route.merge !== undefined || route.steps.some(({ approve }) => approve));
}

export function namedBy(labels: string[]): string | undefined {
  const names = labels.filter(isRouteLabel).map((label) => label.slice(PREFIX.length).trim());
  return names.length > 0 ? [...new Set(names)].sort().join(", ") : undefined;
}

/** Every route whose rule fits, the winner first. Only a guarded route outranks a guarded one. */
export function matchesOf(custom: Catalogue | undefined, issue: Labelled): Choice[] {
  const type = typeOf(issue);
  const matches: (Choice & { rank: number })[] = [];
  for (const name of namesOf(custom, "routes")) {
    const route = findRoute(custom, name);
    const label = route?.when?.labels?.find((wanted) => issue.labels.includes(wanted));
    if (!label && !route?.when?.types?.some((wanted) => wanted === type)) continue;
    const why = label ? `it has the label \`${label}\`` : `its type is ${type}`;
    matches.push({ name, why, rank: (isGuarded(route) ? 0 : 2) + (label ? 0 : 1) });
  }
  return matches.sort((a, b) => a.rank - b.rank).map(({ name, why }) => ({ name, why }));
}

export function renderRule(name: string, { when }: Route): string {
  const rules = [
    ...(name === DEFAULT_ROUTE ? ["the default"] : []),
    ...(when?.labels ?? []).map((label) => `label ${label}`),
    ...(when?.types ?? []).map((type) => `type ${type}`),
  ];
  return rules.join(", ") || `only ${PREFIX}${name}`;
}

export function explainUnknown(custom: Catalogue | undefined, name: string): string {
  const problem = name.includes(", ") ? `It names several routes: ${name}` : `There is no route "${name}"`;
  return `${problem}. The routes are ${namesOf(custom, "routes").join(", ")}.`;
}
