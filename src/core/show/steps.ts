import type { RouteStatus, StepStatus } from "../model/route.ts";

/** One line for each step and each part. They read the same in a terminal and as Markdown. */
export function listSteps({ steps }: RouteStatus): string[] {
  return steps.flatMap((step, index) => [
    `${index + 1}. ${renderStep(step)}`,
    ...(step.parts ?? []).map((part) => `    - ${renderStep(part)}`),
  ]);
}

export function renderSteps(route: RouteStatus): string {
  return [`Route \`${route.name}\`:`, ...listSteps(route)].join("\n");
}

/** The last two steps are the pull request's. Following them on its issue too would double the edits. */
export function renderStepsBefore(pull: number, route: RouteStatus): string {
  const steps = route.steps.slice(0, -2);
  return `${renderSteps({ ...route, steps })}\n${steps.length + 1}. \`review\` and \`merge\`: under way in #${pull}`;
}

function renderStep({ id, state, what, by }: StepStatus): string {
  return `\`${id}\`${what === id ? "" : ` (${what})`}: ${state}${by ? ` by ${by}` : ""}`;
}
