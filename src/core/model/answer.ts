import type { Shot } from "./evidence.ts";

export interface Finding {
  message: string;
  path?: string;
  /** @asType integer */
  line?: number;
  /** `blocker`, `warning` or `note`. A pass that lists a blocker counts as `changes`. */
  severity?: string;
}

/** Work worth an issue of its own. */
export interface FollowUp {
  title: string;
  body?: string;
}

/** What an implementer, fixer or conflict resolver answers. */
export interface BuilderAnswer {
  outcome: "done" | "question" | "blocked" | "no-change";
  /** What was done and why, or the question, or what stands in the way. */
  summary: string;
  /** The commit subject and pull request title, in the repository's convention. */
  title?: string;
  /** The pull request's description, following the repository's template if it has one. */
  body?: string;
  /** Only when the task asks for screenshots: what shows the change. */
  shots?: Shot[];
}

/** What a reviewer answers. */
export interface ReviewerAnswer {
  verdict: "pass" | "pass-notes" | "changes";
  summary: string;
  findings?: Finding[];
  followUps?: FollowUp[];
}

/** What one step of a route tells the next, besides its summary. */
export interface StepNotes {
  /** What was settled, each with its reason. */
  decisions?: string[];
  /** What may still go wrong. */
  risks?: string[];
  /** What was read or run, and what it showed. */
  evidence?: string[];
  /** What the role's own schema asks for. */
  data?: Record<string, unknown>;
}

/** What a builder answers as a step of a route. */
export interface StepAnswer extends BuilderAnswer, StepNotes {
  /** For a step that writes a failing test: the shell command that runs it, from the repository's root. */
  testCommand?: string;
}

/** What a reporter answers. */
export interface ReporterAnswer extends StepNotes {
  outcome: "done" | "question" | "blocked";
  /** The report in Markdown, or the question, or what stands in the way. */
  summary: string;
}
