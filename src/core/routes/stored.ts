import type { Handoff } from "../model/route.ts";
import { cut } from "../text.ts";

const LONGEST_SUMMARY = 1500;
const MOST_LINES = 3;
const LARGEST_DATA = 8000;

/** The ledger and the issues may be public, so of a finding that an attacker could use only the file is kept. */
export function withoutExploits(handoff: Handoff): Handoff {
  const findings = handoff.data?.findings;
  if (!Array.isArray(findings)) return handoff;
  const veiled = findings.map((finding) =>
    finding?.exploitable
      ? {
          title: `Review the security of ${finding.path}`,
          severity: finding.severity,
          path: finding.path,
          detail: "The details are not published. They are in the log of the agent that found it.",
          exploitable: true,
        }
      : finding,
  );
  return { ...handoff, data: { ...handoff.data, findings: veiled } };
}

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
