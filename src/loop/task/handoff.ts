import { capList } from "../../core/change/paths.ts";
import type { StepNotes } from "../../core/model/answer.ts";
import type { Handoff, Proof } from "../../core/model/route.ts";
import type { Task } from "../../core/model/task.ts";
import { contractOf } from "../../core/routes/catalogue.ts";
import { LIMITS, oneLine } from "../../core/text.ts";

export type Bound = (text: string, limit: number) => Promise<string>;

const MOST_LINES = 10;
const LONGEST_LINE = 500;
const MOST_PATHS = 50;
export const LARGEST_DATA = 32_000;
export const LONGEST_COMMAND = 1000;

/** Only `data` that a schema has vouched for is handed on. */
export function handoffOf(task: Task, answer: StepNotes & { summary: string }, proof?: Proof): Handoff {
  const { summary, decisions = [], risks = [], evidence = [] } = answer;
  return { summary, decisions, risks, evidence, data: contractOf(task).returns && answer.data, proof };
}

/** Cutting `data` would break its schema, so too much of it fails the task. */
export function isTooLarge(handoff: Handoff | undefined): boolean {
  return JSON.stringify(handoff?.data ?? {}).length > LARGEST_DATA;
}

export async function boundHandoff(handoff: Handoff, bound: Bound): Promise<Handoff> {
  const { summary, decisions, risks, evidence, data, proof } = handoff;
  const lines = (given: string[]) => boundLines(given, MOST_LINES, bound);
  return {
    summary: await bound(summary, LIMITS.pullBody),
    decisions: await lines(decisions),
    risks: await lines(risks),
    evidence: await lines(evidence),
    ...(data && { data: await boundFields(data, bound) }),
    ...(proof && {
      proof: {
        command: await bound(proof.command, LONGEST_COMMAND),
        passed: proof.passed,
        paths: await boundPaths(proof.paths, bound),
        ...(proof.output && { output: await bound(proof.output, LIMITS.message) }),
      },
    }),
  };
}

export function boundPaths(paths: string[], bound: Bound): Promise<string[]> {
  return boundLines(paths, MOST_PATHS, bound);
}

function boundLines(lines: string[], most: number, bound: Bound): Promise<string[]> {
  return Promise.all(capList(lines, most).map(async (line) => oneLine(await bound(line, LONGEST_LINE))));
}

async function boundFields(fields: object, bound: Bound): Promise<Record<string, unknown>> {
  const entries = Object.entries(fields).map((entry) =>
    Promise.all(entry.map((half) => boundValue(half, bound))),
  );
  return Object.fromEntries(await Promise.all(entries));
}

async function boundValue(value: unknown, bound: Bound): Promise<unknown> {
  if (typeof value === "string") return bound(value, LARGEST_DATA);
  if (Array.isArray(value)) return Promise.all(value.map((item) => boundValue(item, bound)));
  return typeof value === "object" && value !== null ? boundFields(value, bound) : value;
}
