import { SHIPPED } from "../../src/core/routes/shipped.generated.js";

/** A gate before the work, and one between the work and its pull request. */
const gated = {
  file: "gated.yml",
  description: "Asks twice.",
  steps: [
    { id: "impact", role: "report-threats" },
    { id: "go", approve: "Go ahead?" },
    { id: "build", role: "implement" },
    { id: "ship", approve: "Propose it?" },
  ],
};

export const CATALOGUE = {
  roles: {},
  routes: { gated },
  components: [
    { name: "app", paths: ["src"] },
    { name: "rest", paths: ["."] },
  ],
};
export const ROUTES = { ...SHIPPED.routes, gated };
export const PLAYED = ["change", "bugfix", "security", "research", "gated", "plan", "audit", "swarm"];

export const STEP_ORDERS = [
  "retry STEP",
  "reopen STEP",
  "skip STEP",
  "complete STEP WORDS",
  "block STEP for now",
  "reassign STEP --model opus",
  "reassign STEP --role report-viewpoint",
  "reassign STEP --person writer",
  "reassign STEP --clear",
].map((order) => `step ${order}`);

export function routeNameOf(issue) {
  return issue?.labels.find((label) => label.startsWith("route:"))?.slice("route:".length) ?? "change";
}

/** The records that finish a step, unless it has one of its own. */
export function keysOf({ id, parallel }) {
  return parallel?.map((part) => `${id}/${part.id}`) ?? [id];
}

/** Any step or part of the issue's route, whatever its state, or one that follows the route. */
export function pickStep(issue, choice) {
  const { steps } = ROUTES[routeNameOf(issue)];
  const partsOf = (step) => (step.each ? [step.waves ? `${step.id}/1/app` : `${step.id}/app`] : keysOf(step));
  const names = [...new Set(steps.flatMap((step) => [step.id, ...partsOf(step)]))];
  return choice === 63 ? "review" : names[(choice >> 1) % names.length];
}
