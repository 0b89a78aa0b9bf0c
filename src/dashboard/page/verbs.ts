import type { Verb } from "../../core/steering/order.ts";

export interface Field {
  name: string;
  label: string;
  kind: "words" | "line" | "choice";
  required?: boolean;
  example?: string;
}

interface Form {
  label: string;
  does: string;
  fields?: Field[];
}

const words = (name: string, label: string): Field => ({ name, label, kind: "words", required: true });
const UNTIL: Field = {
  name: "until",
  label: "Until (optional)",
  kind: "line",
  example: "3h, 2d or 2030-01-31",
};
const NOTES: Field = {
  name: "acceptNotes",
  label: "I have read the notes, if there are any",
  kind: "choice",
};

const REASON: Field = { name: "reason", label: "Reason", kind: "line", required: true };
const MODEL: Field = { name: "model", label: "Model (optional)", kind: "line" };

export const ENGINE: Field = { name: "engine", label: "Engine (optional)", kind: "line" };

/** How each verb is asked for. Whether it can be carried out is for the loop to say. */
export const VERBS = {
  message: {
    label: "Message",
    does: "Goes to the next implementer or fixer, and answers a question. It is stored in the ledger, which is as public as the repository.",
    fields: [
      words("message", "Message"),
      { name: "now", label: "Interrupt the running task", kind: "choice" },
    ],
  },
  start: { label: "Start", does: "Puts it first in the queue." },
  retry: { label: "Retry", does: "Starts stopped work again, with fresh counters and a fresh budget." },
  land: {
    label: "Land",
    does: "Merges the pull request, if its head is reviewed and green.",
    fields: [NOTES],
  },
  landable: {
    label: "Check landing",
    does: "Lists what a merge needs, and changes nothing.",
    fields: [NOTES],
  },
  "send-back": {
    label: "Send back",
    does: "Gives the pull request to a fixer.",
    fields: [words("message", "What to change")],
  },
  review: { label: "Review again", does: "Voids the verdicts and has the pull request reviewed again." },
  sync: { label: "Sync", does: "Merges the base in. An agent resolves any conflicts." },
  hold: {
    label: "Hold",
    does: "Stops the agent with its work kept, and frees the slot.",
    fields: [REASON, UNTIL],
  },
  unhold: { label: "Unhold", does: "Ends the hold." },
  pause: { label: "Pause", does: "Running tasks finish, and no other starts.", fields: [UNTIL] },
  resume: { label: "Resume", does: "Ends the pause." },
  override: {
    label: "Override",
    does: "Sets the engine or the model for its next tasks. With neither, it goes back to the config's.",
    fields: [ENGINE, MODEL],
  },
  "step-retry": {
    label: "Retry step",
    does: "Starts the step again with fresh counters and a fresh budget, or lifts its block.",
  },
  "step-reopen": {
    label: "Reopen step",
    does: "Goes back to the step. Those after it run again, and their approvals are asked for again.",
  },
  "step-skip": { label: "Skip step", does: "Goes on without the step, and stops its agent." },
  "step-complete": {
    label: "Complete step",
    does: "Later steps get your summary. It is stored in the ledger, which is as public as the repository.",
    fields: [words("summary", "Summary")],
  },
  "step-block": {
    label: "Block step",
    does: "The route stops at the step, until it is retried.",
    fields: [REASON],
  },
  "step-reassign": {
    label: "Reassign step",
    does: "Gives the step to another role, engine or model, or to a person. With none, it goes back to the usual ones.",
    fields: [
      { name: "role", label: "Role (optional)", kind: "line" },
      ENGINE,
      MODEL,
      { name: "person", label: "Person (optional)", kind: "line" },
    ],
  },
} satisfies Partial<Record<Verb, Form>>;

export type PageVerb = keyof typeof VERBS;

export function formOf(verb: PageVerb): Form {
  return VERBS[verb];
}

export function isVerb(word: string): word is PageVerb {
  return Object.hasOwn(VERBS, word);
}
