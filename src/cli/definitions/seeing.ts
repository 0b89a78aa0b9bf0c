import type { Definition } from "../command.ts";
import { ISSUE } from "./issue.ts";

const FOLLOW = { "-f, --follow": "go on until Ctrl-C; with --json, one object a line" };

export const SEEING: Definition[] = [
  {
    usage: "status",
    summary: "Show the board",
    group: "start",
    options: { "--fresh": "ask GitHub, even beside a running loop" },
    load: async () => (await import("../commands/status.ts")).statusCommand,
  },
  {
    usage: "why <n>",
    summary: "Explain one issue or pull request, and name its next step",
    arguments: ISSUE,
    load: async () => (await import("../commands/why.ts")).whyCommand,
  },
  {
    usage: "attention",
    summary: "List what waits on you, and what resolves it",
    group: "start",
    load: async () => (await import("../commands/attention.ts")).attentionCommand,
  },
  {
    usage: "logs <n>",
    summary: "Show what the agents on this machine did for an issue",
    arguments: ISSUE,
    options: {
      ...FOLLOW,
      "--role <role>": "only this role's tasks",
      "--cursor <cursor>": "go on from the `cursor` of an earlier page",
      "--limit <count>": "entries on a page; 200 with --json, else all",
    },
    load: async () => (await import("../commands/logs.ts")).logsCommand,
  },
  {
    usage: "events [n]",
    summary: "Show what has happened, in every loop",
    arguments: ISSUE,
    options: {
      ...FOLLOW,
      "--cursor <id>": "go on after this event, instead of showing the latest",
      "--limit <count>": "events on a page; 50 by default",
    },
    load: async () => (await import("../commands/events.ts")).eventsCommand,
  },
  {
    usage: "stats",
    summary: "Show throughput, lead time, rounds and spend",
    options: { "--days <count>": "how far to look back; 30 by default, 90 at most" },
    load: async () => (await import("../commands/stats.ts")).statsCommand,
  },
  {
    usage: "report <n>",
    summary: "Sum up one issue: its time, rounds, spend and history",
    arguments: ISSUE,
    load: async () => (await import("../commands/summary.ts")).summaryCommand,
  },
];
