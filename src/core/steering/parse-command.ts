import { withoutComments } from "../issue-text/visible.ts";
import type { ItemNumber } from "../model/basics.ts";
import type { Comment } from "../model/board.ts";
import type { Order, Verb } from "./order.ts";
import { type Effect, misuse } from "./target.ts";
import { parseUntil, UNTIL_FORMS } from "./until.ts";

/** `fork` starts from a workspace, which a comment has none of. */
type Written = Exclude<Verb, "fork">;

/** What follows each verb in a comment. A flag with a `<value>` takes one. */
const GRAMMAR = {
  start: "",
  retry: "",
  hold: "[--until <when>] <reason>",
  unhold: "",
  pause: "[--all] [--engine <name>] [--until <when>]",
  resume: "[--all] [--engine <name>]",
  message: "[--now] <words>",
  "send-back": "<words>",
  review: "",
  sync: "",
  override: "[--engine <name>] [--model <name>] [--clear]",
  landable: "[--accept-notes]",
  land: "[--accept-notes]",
  pick: "<attempt>",
  "step-retry": "<step>",
  "step-reopen": "<step>",
  "step-skip": "<step>",
  "step-complete": "<step> <summary>",
  "step-block": "<step> <reason>",
  "step-reassign": "<step> [--role <name>] [--engine <name>] [--model <name>] [--person <login>] [--clear]",
} satisfies Record<Written, string>;

/** The terminal's flags for the words, which a comment may leave out. */
const WORDS_FLAG = /^--(?:message|reason|summary)(?:=|\s+)/;

/** The issue's comment shows a step's name as code, and people copy it so. */
const STEP = /^[ \t]+`?(\w[^\s`:]*?)`?[.:]?(?=\s|$)/;

type Flags = Record<string, string | undefined>;

interface Said {
  flags: Flags;
  words: string;
  step: string;
  until?: number;
}

const spell = (verb: string) => verb.replace(/^step-/, "step ");

const isVerb = (word: string): word is Written => Object.hasOwn(GRAMMAR, word);

/** The order in an `/ai …` comment on this issue or pull request, or why there is none. */
export function parseCommand({ body, at }: Comment, number: ItemNumber): Order | Effect {
  const [, word = "", tail = ""] =
    /^\/ai[ \t]*((?:step[ \t]+)?\S*)([\s\S]*)$/i.exec(withoutComments(body).trim()) ?? [];
  const verb = word
    .toLowerCase()
    .replace(/[.!:]$/, "")
    .replace(/\s+/, "-");
  if (!isVerb(verb)) {
    const verbs = [...Object.keys(GRAMMAR), "approve"].map((known) => `\`${spell(known)}\``).join(", ");
    return misuse("That is not a command.", `After \`/ai\` comes one of ${verbs}.`);
  }

  const unreadable = misuse(
    "That command could not be read.",
    `Write \`${`/ai ${spell(verb)} ${GRAMMAR[verb]}`.trim()}\`.`,
  );
  const grammar = GRAMMAR[verb].replace("<step>", "");
  const namesStep = grammar !== GRAMMAR[verb];
  const [named = "", step = ""] = (namesStep && STEP.exec(tail)) || [];
  if (namesStep && step === "") return unreadable;
  const rest = tail.slice(named.length);
  const takesWords = grammar.endsWith(">");
  // Below a command that takes no words, people are free to talk.
  const [firstLine = ""] = rest.split("\n", 1);
  const { flags, words } = split(takesWords ? rest : firstLine, grammar);
  if (takesWords ? words === "" || /^--[a-z]/.test(words) : words !== "") return unreadable;
  if (verb === "pick" && !/^\d{1,6}(\n|$)/.test(words.replaceAll("\r", ""))) return unreadable;
  const given = Object.keys(flags).length;
  if (grammar.includes("--clear") && (given === 0 || ("clear" in flags && given > 1))) return unreadable;
  if ("all" in flags && flags.engine) return unreadable;

  const until = flags.until === undefined ? undefined : parseUntil(flags.until, at);
  if (flags.until !== undefined && until === undefined) return misuse("That is not a time.", UNTIL_FORMS);
  return orderOf(verb, number, { flags, words, until, step });
}

/** Flags stand before the words or after them, never among them. */
function split(text: string, grammar: string): { flags: Flags; words: string } {
  const flags: Flags = {};
  let words = text.trim();
  const patterns = [...grammar.matchAll(/--([\w-]+)( <)?/g)].flatMap(([, name = "", valued]) => {
    // A phone turns two hyphens into a dash.
    const flag = `(?:--|[—–])${name}${valued ? "[= ] *(\\S+)" : "()"}`;
    return [`^${flag}(?:\\s|$)`, `\\s${flag}$`].map((source) => ({ name, pattern: new RegExp(source) }));
  });
  for (;;) {
    const found = patterns.find(({ name, pattern }) => !(name in flags) && pattern.test(words));
    if (!found) break;
    flags[found.name] = unquote(found.pattern.exec(words)?.[1] ?? "");
    words = words.replace(found.pattern, "").trim();
  }
  return { flags, words: unquote(words.replace(WORDS_FLAG, "")) };
}

function unquote(text: string): string {
  return (/^["“]([^"“”]*)["”]$/.exec(text)?.[1] ?? text).trim();
}

function orderOf(verb: Written, number: ItemNumber, { flags, words, until, step }: Said): Order {
  const { engine, model, role, person } = flags;
  switch (verb) {
    case "hold":
      return { verb, number, reason: words, until };
    case "pause":
    case "resume":
      return "all" in flags || engine ? { verb, engine, until } : { verb, number, until };
    case "message":
      return { verb, number, message: words, now: "now" in flags };
    case "send-back":
      return { verb, number, message: words };
    case "override":
      return { verb, number, engine, model };
    case "landable":
    case "land":
      return { verb, number, acceptNotes: "accept-notes" in flags };
    case "pick":
      return { verb, number, attempt: Number.parseInt(words, 10) };
    case "step-retry":
    case "step-reopen":
    case "step-skip":
      return { verb, number, step };
    case "step-complete":
      return { verb, number, step, summary: words };
    case "step-block":
      return { verb, number, step, reason: words };
    case "step-reassign":
      return { verb, number, step, role, engine, model, person };
    default:
      return { verb, number };
  }
}
