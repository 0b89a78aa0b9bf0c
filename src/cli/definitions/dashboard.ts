import type { Definition } from "../command.ts";
import { NO_SANDBOX } from "./running.ts";
import { SERVICE } from "./service.ts";

const repos = () => import("../commands/repos.ts");
const DATA = { "--data <dir>": "the dashboard's folder (REPO_AI_DATA, or else ~/.local/share/repo-ai)" };
const NAME = { repository: "OWNER/NAME, or its web address" };

export const DASHBOARD: Definition[] = [
  {
    usage: "dashboard",
    summary: "Run the loop for any number of repositories, with a web page",
    options: {
      "--port <n>": "the port to listen on (8080 by default; 0 takes a free one)",
      "--host <address>": "the address to listen on (127.0.0.1 by default)",
      "--allow-host <name>": { summary: "another name by which browsers reach it", repeatable: true },
      ...DATA,
      "--repos <dir>": "where clones go (REPO_AI_REPOS, or else repos/ in the data folder)",
      "--agents <n>": "agents at once on this machine, over all repositories (4 by default)",
      ...NO_SANDBOX,
    },
    load: async () => (await import("../commands/dashboard.ts")).dashboardCommand,
  },
  {
    usage: "repos",
    summary: "The repositories that the dashboard runs",
    commands: [
      {
        usage: "add <repository>",
        summary: "Add a repository; a running dashboard starts it at once",
        arguments: NAME,
        options: {
          "--trust": "let its config use this machine: hooks, env, sandbox allowances and any engine",
          "--distrust": "take that back",
          ...DATA,
        },
        load: async () => (await repos()).addRepositoryCommand,
      },
      {
        usage: "ls",
        summary: "List the repositories",
        options: DATA,
        load: async () => (await repos()).listRepositoriesCommand,
      },
      {
        usage: "rm <repository>",
        summary: "Stop running a repository; its clone and its work stay",
        arguments: NAME,
        options: DATA,
        load: async () => (await repos()).removeRepositoryCommand,
      },
    ],
  },
  SERVICE,
];
