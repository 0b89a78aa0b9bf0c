import type { Handoff } from "../../model/route.ts";
import { cut } from "../../text.ts";

const LONGEST_SUMMARY = 1500;
const MOST_LINES = 3;
const LARGEST_DATA = 8000;

/** Every swap pushes the whole ledger, and a step can have dozens of components. Lists lose their ends. */
export function abridge({ summary, decisions, risks, evidence, data }: Handoff): Handoff {
  let room = LARGEST_DATA;
  const fits = (value: unknown) => {
    room -= JSON.stringify(value).length;
    return room >= 0;
  };
  const fields = Object.entries(data ?? {}).flatMap(([field, value]) => {
    if (!fits(field)) return [];
    if (Array.isArray(value)) return [[field, value.filter(fits)]];
    return fits(value) ? [[field, value]] : [];
  });
  return {
    summary: cut(summary, LONGEST_SUMMARY),
    decisions: decisions.slice(0, MOST_LINES),
    risks: risks.slice(0, MOST_LINES),
    evidence: evidence.slice(0, MOST_LINES),
    data: data && Object.fromEntries(fields),
  };
}
