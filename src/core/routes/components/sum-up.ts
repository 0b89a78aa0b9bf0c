import { capList } from "../../change/paths.ts";
import type { Job } from "../../model/ledger.ts";
import type { Handed, Handoff, RouteStep } from "../../model/route.ts";
import { cut, LIMITS, oneLine } from "../../text.ts";
import { handoffsOf, noteOf } from "../progress.ts";
import { renderLists } from "../render.ts";

const LONGEST_LINE = 300;
const MOST_ENTRIES = 20;
const MOST_RISKS = 10;

/** One hand-off for all of a step's waves. Without money left it has no `data`, on which more work could depend. */
export function sumUp(job: Job, step: RouteStep, isSpent: boolean): Handoff {
  const handoffs = handoffsOf(job, step);
  const waves = [...new Set(handoffs.map(({ from }) => from.split("/")[1]))].map((wave) => {
    const key = `${step.id}/${wave}`;
    const lines = handoffs
      .filter(({ from }) => from.startsWith(`${key}/`))
      .map(
        ({ from, summary }) => `- \`${from.slice(key.length + 1)}\`: ${cut(oneLine(summary), LONGEST_LINE)}`,
      );
    const checks = handoffs.find(({ from }) => from === key)?.summary ?? "This wave changed nothing.";
    return `**${step.id}, wave ${wave}**\n\n${lines.join("\n")}\n\n${checks}`;
  });
  const data = joinLists(handoffs);
  const left = isSpent ? ["**It stopped at its budget.**", ...renderLists(data)] : [];
  return {
    ...noteOf(cut([...left, ...waves].join("\n\n"), LIMITS.pullBody)),
    risks: capList([...new Set(handoffs.flatMap(({ risks }) => risks))], MOST_RISKS),
    data: isSpent ? undefined : data,
  };
}

/** The lists of text in the parts' `data`, joined field by field. */
function joinLists(handoffs: Handed[]): Record<string, string[]> {
  const lists = new Map<string, string[]>();
  for (const [field, value] of handoffs.flatMap(({ data = {} }) => Object.entries(data))) {
    const lines = Array.isArray(value) ? value.filter((entry) => typeof entry === "string") : [];
    lists.set(field, [...(lists.get(field) ?? []), ...lines.map((line) => cut(oneLine(line), LONGEST_LINE))]);
  }
  return Object.fromEntries(
    [...lists].map(([field, lines]) => [field, capList([...new Set(lines)], MOST_ENTRIES)]),
  );
}
