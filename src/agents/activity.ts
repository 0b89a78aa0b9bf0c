import { cut, LIMITS, oneLine } from "../core/text.ts";

export function renderActivityLine(text: string, worktree: string): string {
  return cut(oneLine(text.replaceAll(`${worktree}/`, "")), LIMITS.title);
}
