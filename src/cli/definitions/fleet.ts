import type { Definition } from "../command.ts";
import { NO_SANDBOX } from "./running.ts";

export const FLEET: Definition[] = [
  {
    usage: "worker",
    summary: "Run a dashboard's tasks on this machine, with no GitHub credential",
    group: "machine",
    options: {
      "--url <address>": "the dashboard (default: http://dashboard:8080)",
      "--id <name>": "this worker's name (default: the host's)",
      "--slots <count>": "how many tasks to run at once (default: 2)",
      "--role <role>": { summary: "take only tasks of this role", repeatable: true },
      "--engine <kind>": { summary: "take only tasks for this engine", repeatable: true },
      "--repository <owner/name>": { summary: "take only this repository's tasks", repeatable: true },
      "--data <folder>": "where clones and workspaces go (default: ~/.local/state/repo-ai/workers/<id>)",
      ...NO_SANDBOX,
    },
    load: async () => (await import("../commands/worker.ts")).workerCommand,
  },
];
