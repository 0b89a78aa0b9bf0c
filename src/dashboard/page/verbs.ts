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
    fields: [{ name: "reason", label: "Reason", kind: "line", required: true }, UNTIL],
  },
  unhold: { label: "Unhold", does: "Ends the hold." },
  pause: { label: "Pause", does: "Running tasks finish, and no other starts.", fields: [UNTIL] },
  resume: { label: "Resume", does: "Ends the pause." },
  override: {
    label: "Override",
    does: "Sets the engine or the model for its next tasks. With neither, it goes back to the config's.",
    fields: [ENGINE, { name: "model", label: "Model (optional)", kind: "line" }],
  },
} satisfies Partial<Record<Verb, Form>>;

export type PageVerb = keyof typeof VERBS;

export function formOf(verb: PageVerb): Form {
  return VERBS[verb];
}

export function isVerb(word: string): word is PageVerb {
  return Object.hasOwn(VERBS, word);
}
