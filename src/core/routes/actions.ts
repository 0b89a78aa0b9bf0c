import type { Decision, Item } from "../item.ts";
import type { ActionName, Handoff, RouteStep } from "../model/route.ts";
import { postReport } from "./post-report.ts";
import { fileStory } from "./story/file-story.ts";
import { recallSuggestions, suggest } from "./suggest.ts";

/**
 * Asked on every tick while its step is the current one. It answers with a decision (writes, tasks, a wait or
 * a stop) until it is done, and then with what it hands on.
 */
export type StepAction = (item: Item, step: RouteStep) => Decision | { handoff?: Handoff };

export const ACTIONS: Record<ActionName, StepAction> = {
  comment: postReport,
  story: fileStory,
  recall: recallSuggestions,
  suggest,
};
