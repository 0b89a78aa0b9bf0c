import { LABELS } from "../labels.ts";
import type { Action } from "../model/write.ts";

export const STORY = "ai-story";
export const AREA = "area:";
export const PRIORITIES = ["p0", "p1", "p2", "p3"];

/** Each type's label. Where GitHub gives new repositories one, it is that. */
export const TYPES = { bug: "bug", feature: "enhancement", docs: "documentation", chore: "chore" } as const;

const TYPE_NAMES = Object.entries(TYPES);

/** An issue with one of these labels is not picked up. */
export const FLAGS = ["needs-detail", "needs-person"] as const;

export type Flag = (typeof FLAGS)[number];

export function labelOfFlag(flag: Flag): string {
  return `ai-${flag}`;
}

const FLAG_LABELS = FLAGS.map((flag) => ({ flag, label: labelOfFlag(flag) }));

export function firstFlagOf(labels: string[]): Flag | undefined {
  return FLAG_LABELS.find(({ label }) => labels.includes(label))?.flag;
}

export function flagsOf(labels: string[]): Flag[] {
  return FLAG_LABELS.filter(({ label }) => labels.includes(label)).map(({ flag }) => flag);
}

/** A type's label decides, and else GitHub's own issue type, if it has the name of a type or of its label. */
export function typeOf({ labels, type }: { labels: string[]; type?: string }): string | undefined {
  return labelledType(labels) ?? TYPE_NAMES.find((names) => names.some((name) => name === type))?.[0];
}

function labelledType(labels: string[]): string | undefined {
  return TYPE_NAMES.find(([, label]) => labels.includes(label))?.[0];
}

/** What an issue's labels say of its kind. */
export function traitsOf(labels: string[]): { type?: string; priority?: string; areas: string[] } {
  return {
    type: labelledType(labels),
    priority: PRIORITIES.find((label) => labels.includes(label)),
    areas: labels.filter((label) => label.startsWith(AREA)).map((label) => label.slice(AREA.length).trim()),
  };
}

/** Unlike the loop's own, these are created only when they are first used. */
const LOOKS = new Map<string, { color: string; description: string }>([
  ...Object.entries(LABELS),
  [STORY, { color: "3e4b9e", description: "Closes when its last sub-issue does." }],
  ["ai-needs-detail", { color: "d4c5f9", description: "Too thin to implement, so no agent picks it up." }],
  ["ai-needs-person", { color: "d4c5f9", description: "Work for a person, so no agent picks it up." }],
]);

export function createLabel(name: string): Extract<Action, { kind: "create-label" }> {
  return { kind: "create-label", name, ...(LOOKS.get(name) ?? { color: "ededed", description: "" }) };
}
