import type { Definition } from "../command.ts";
import { NO_SANDBOX } from "./running.ts";

const ISSUE = "an issue, or its pull request";
const commands = () => import("../commands/attempts.ts");

export const ATTEMPTS: Definition[] = [
  {
    usage: "fork <n>",
    summary: "Run several attempts at an issue side by side, and review each",
    arguments: { n: ISSUE },
    options: {
      "-n, --attempts <count>": "how many, up to 10; 3 by default",
      "--engines <list>": "how many with each engine, such as claude:2,codex:1",
      "-m, --message <text>": "what to tell each of them",
      "-y, --yes": "push files that were changed by hand in its workspace without asking",
      ...NO_SANDBOX,
    },
    load: async () => (await commands()).forkCommand,
  },
  {
    usage: "compare <n>",
    summary: "Show the attempts' checks, verdicts, diff size and cost",
    arguments: { n: ISSUE },
    load: async () => (await commands()).compareCommand,
  },
  {
    usage: "pick <n> [attempt]",
    summary: "Publish one attempt, and keep the others as snapshots",
    arguments: { n: ISSUE, attempt: "its number in `compare`; by default, the one that ranks first" },
    load: async () => (await commands()).pickCommand,
  },
];
