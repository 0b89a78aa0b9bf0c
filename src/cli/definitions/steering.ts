import type { Definition, Handler } from "../command.ts";

type Handlers = typeof import("../commands/steer.ts");

const load = (name: keyof Handlers) => async (): Promise<Handler> =>
  (await import("../commands/steer.ts"))[name];

const ISSUE = { n: "an issue or its pull request: 12, #12 or a link" };
const STEP = { ...ISSUE, step: "a step as `show` lists it: <step> or <step>/<part>" };
const UNTIL = { "--until <when>": "end by itself: 3h, 2d, 2030-01-31 or 2030-01-31T09:00Z" };
const ACCEPT_NOTES = { "--accept-notes": "you have read the notes, so they are no obstacle" };

export const STEERING: Definition[] = [
  {
    usage: "start <n>",
    summary: "Put an issue at the front of the queue",
    arguments: ISSUE,
    load: load("startCommand"),
  },
  {
    usage: "retry <n>",
    summary: "Start stopped work again, with fresh counters and a fresh budget",
    arguments: ISSUE,
    load: load("retryCommand"),
  },
  {
    usage: "message <n> <words...>",
    summary: "Tell an issue's agent something, on its next turn or at once",
    arguments: { ...ISSUE, words: "the message, or - to read it from stdin" },
    options: { "--now": "interrupt the agent; its work is kept" },
    load: load("messageCommand"),
  },
  {
    usage: "send-back <n>",
    summary: "Send a pull request back to a fixer",
    arguments: ISSUE,
    options: {
      "-m, --message <text>": { summary: "what to change, or - to read it from stdin", required: true },
    },
    load: load("sendBackCommand"),
  },
  {
    usage: "review <n>",
    summary: "Have a pull request reviewed again, as it stands",
    arguments: ISSUE,
    load: load("reviewCommand"),
  },
  {
    usage: "sync <n>",
    summary: "Merge the base into a pull request, or list the conflicts",
    arguments: ISSUE,
    load: load("syncCommand"),
  },
  {
    usage: "landable <n>",
    summary: "List what a merge needs; exit 0 only if `land` would merge",
    arguments: ISSUE,
    options: ACCEPT_NOTES,
    load: load("landableCommand"),
  },
  {
    usage: "land <n>",
    summary: "Merge the head that passed review and CI",
    arguments: ISSUE,
    options: ACCEPT_NOTES,
    load: load("landCommand"),
  },
  {
    usage: "hold <n>",
    summary: "Stop an issue's agent and free its slot",
    arguments: ISSUE,
    options: { "--reason <text>": { summary: "what it waits for", required: true }, ...UNTIL },
    load: load("holdCommand"),
  },
  { usage: "unhold <n>", summary: "End a hold", arguments: ISSUE, load: load("unholdCommand") },
  {
    usage: "pause [n]",
    summary: "Start no more tasks: at all, on one engine or for one issue",
    arguments: ISSUE,
    options: { "--engine <name>": "pause only this engine", ...UNTIL },
    load: load("pauseCommand"),
  },
  {
    usage: "resume [n]",
    summary: "End a pause",
    arguments: ISSUE,
    options: { "--engine <name>": "resume only this engine" },
    load: load("resumeCommand"),
  },
  {
    usage: "override <n>",
    summary: "Choose the engine or model for one issue",
    arguments: ISSUE,
    options: {
      "--engine <name>": "claude, codex, gemini, opencode, or the config's engine",
      "--model <name>": "the model for every role",
      "--clear": "go back to the config's choice",
    },
    load: load("overrideCommand"),
  },
  {
    usage: "step",
    summary: "Steer one step of an issue's route",
    commands: [
      {
        usage: "retry <n> <step>",
        summary: "Run the current step again, or lift its block",
        arguments: STEP,
        load: load("retryStepCommand"),
      },
      {
        usage: "reopen <n> <step>",
        summary: "Go back to a step that is over; those after it run again too",
        arguments: STEP,
        load: load("reopenStepCommand"),
      },
      {
        usage: "skip <n> <step>",
        summary: "Go on without a step",
        arguments: STEP,
        load: load("skipStepCommand"),
      },
      {
        usage: "complete <n> <step>",
        summary: "Finish the current step yourself",
        arguments: STEP,
        options: {
          "--summary <text>": { summary: "what later steps get, or - to read it from stdin", required: true },
        },
        load: load("completeStepCommand"),
      },
      {
        usage: "block <n> <step>",
        summary: "Stop the route at a step",
        arguments: STEP,
        options: { "--reason <text>": { summary: "what it waits for", required: true } },
        load: load("blockStepCommand"),
      },
      {
        usage: "reassign <n> <step>",
        summary: "Give a step to another role, engine or model, or to a person",
        arguments: STEP,
        options: {
          "--role <name>": "a role of the same kind",
          "--engine <name>": "the engine for this step",
          "--model <name>": "the model for this step",
          "--person <login>": "the route waits until they complete it",
          "--clear": "go back to the route's and the config's choice",
        },
        load: load("reassignStepCommand"),
      },
    ],
  },
];
