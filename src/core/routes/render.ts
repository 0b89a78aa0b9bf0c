import type { Handed, Handoff, RouteStatus, RouteStep } from "../model/route.ts";
import { fence } from "../text.ts";

/** As Markdown that is still to be defused. */
export function renderHandoff({ summary, decisions, risks, evidence, data }: Handoff): string {
  const list = (heading: string, lines: string[]) =>
    lines.length > 0 && `**${heading}**\n\n${lines.map((line) => `- ${line}`).join("\n")}`;
  return [
    summary,
    list("Decisions", decisions),
    list("Risks", risks),
    list("Evidence", evidence),
    data && fence(JSON.stringify(data), "json"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function renderHandoffs(handoffs: Handed[]): string {
  const heading = ({ from }: Handed) => (handoffs.length > 1 ? `### ${from}\n\n` : "");
  return handoffs.map((handed) => heading(handed) + renderHandoff(handed)).join("\n\n");
}

/** What the loop saw of each test that a step called for. */
export function renderProofs(handoffs: Handed[]): string[] {
  return handoffs.flatMap(({ proof, commit = "" }) =>
    proof
      ? `The loop saw this ${proof.passed ? "pass" : "fail"} on ${commit.slice(0, 7)}:\n\n${fence(proof.command, "sh")}`
      : [],
  );
}

/** Who does it. */
export function describeStep({ role, expect, parallel, action }: RouteStep): string {
  if (role) return expect ? `${role}, ending in a ${expect.replace("-", " ")}` : role;
  if (parallel) return `in parallel: ${parallel.map(({ id }) => id).join(", ")}`;
  return action ? `the loop: ${action}` : "a writer's approval";
}

export function renderSteps({ name, steps }: RouteStatus): string {
  const lines = steps.map(
    ({ id, state, what, by }, index) => `${index + 1}. \`${id}\` (${what}): ${state}${by ? ` by ${by}` : ""}`,
  );
  return `Route \`${name}\`:\n${lines.join("\n")}`;
}
