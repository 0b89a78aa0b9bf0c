import type { Handed, Handoff, RouteStep } from "../model/route.ts";
import { fence } from "../text.ts";

/** As Markdown that is still to be defused. */
export function renderHandoff({ summary, decisions, risks, evidence, data }: Handoff): string {
  const fields = !data || isLists(data) ? renderLists(data ?? {}) : [fence(JSON.stringify(data), "json")];
  return [summary, ...renderLists({ decisions, risks, evidence }), ...fields].filter(Boolean).join("\n\n");
}

/** Each list that is not empty, under its name. */
export function renderLists(lists: Record<string, string[]>): string[] {
  return Object.entries(lists)
    .filter(([, lines]) => lines.length > 0)
    .map(([name, lines]) => {
      const heading = name.replace(/^./, (first) => first.toUpperCase());
      return `**${heading}**\n\n${lines.map((line) => `- ${line}`).join("\n")}`;
    });
}

function isLists(data: Record<string, unknown>): data is Record<string, string[]> {
  return Object.values(data).every(
    (list) => Array.isArray(list) && list.every((line) => typeof line === "string"),
  );
}

export function renderHandoffs(handoffs: Handed[]): string {
  const heading = ({ from }: Handed) => (handoffs.length > 1 ? `### ${from}\n\n` : "");
  return handoffs.map((handed) => heading(handed) + renderHandoff(handed)).join("\n\n");
}

/** What the loop saw of each test that a step called for. */
export function renderProofs(handoffs: Handed[]): string[] {
  return handoffs.flatMap(({ proof, commit = "" }) => {
    if (!proof) return [];
    const { command, passed, output } = proof;
    const seen = `The loop saw this ${passed ? "pass" : "fail"} on ${commit.slice(0, 7)}:\n\n${fence(command, "sh")}`;
    return output ? `${seen}\n\nIts output:\n\n${fence(output)}` : seen;
  });
}

/** Who does it. */
export function describeStep({ role, expect, each, waves = 1, parallel, action }: RouteStep): string {
  if (each) return `${role}, for each ${each}${waves > 1 ? `, in up to ${waves} waves` : ""}`;
  if (role) return expect ? `${role}, ending in a ${expect.replace("-", " ")}` : role;
  if (parallel) return `in parallel: ${parallel.map(({ id }) => id).join(", ")}`;
  if (action === "story") return "a writer's approval, then the loop files the story";
  return action ? `the loop: ${action}` : "a writer's approval";
}
