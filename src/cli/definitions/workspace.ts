import type { Definition } from "../command.ts";
import { NO_SANDBOX } from "./running.ts";

const WORKSPACE = { n: "an issue, its pull request, or a workspace's name" };
const MESSAGE = {
  "-m, --message <subject>": "the subject of the commit that is made of uncommitted changes",
};

const seeing = () => import("../commands/workspace/list.ts");
const making = () => import("../commands/workspace/make.ts");
const stopping = () => import("../commands/workspace/stop.ts");
const attaching = () => import("../commands/workspace/attach.ts");

export const LIFECYCLE: Definition[] = [
  {
    usage: "ls",
    summary: "List this machine's workspaces, with what each agent is doing",
    options: { "--removed": "list the removed ones that can still be restored" },
    load: async () => (await seeing()).lsCommand,
  },
  {
    usage: "status <n>",
    summary: "Show a workspace's agent, unpublished work, disk use and ports",
    arguments: WORKSPACE,
    options: { "-f, --follow": "print it again whenever it changes" },
    load: async () => (await seeing()).statusCommand,
  },
  {
    usage: "attach <n>",
    summary: "Take over an agent's conversation; on exit, your changes are checked and reviewed",
    arguments: WORKSPACE,
    options: {
      "--shell": "open your shell in the worktree instead",
      "--keep-hold": "hand nothing back on exit",
      ...MESSAGE,
      ...NO_SANDBOX,
    },
    load: async () => (await attaching()).attachCommand,
  },
  {
    usage: "hand-back <n>",
    summary: "Check and publish what is in an issue's workspace, and end its hold",
    arguments: WORKSPACE,
    options: { ...MESSAGE, ...NO_SANDBOX },
    load: async () => (await attaching()).handBackCommand,
  },
  {
    usage: "stop <n>",
    summary: "Stop a workspace's agent, take a snapshot, and hold its issue",
    arguments: WORKSPACE,
    options: { "-y, --yes": "stop an agent that is mid-turn without asking" },
    load: async () => (await stopping()).stopCommand,
  },
  {
    usage: "start <n>",
    summary: "Resume a workspace's conversation",
    arguments: WORKSPACE,
    options: { "--prompt <text>": "what to tell the agent, or - to read it from stdin", ...NO_SANDBOX },
    load: async () => (await stopping()).startCommand,
  },
  {
    usage: "new [name]",
    summary: "Make a workspace that has no issue",
    arguments: { name: "also its branch; made up when left out" },
    options: {
      "--temp <span>": "remove it after 90m, 3h or 2d, unless it is busy or holds unsaved work",
      "--prompt <text>": "have an agent work on this, or - to read it from stdin; nothing is published",
      ...NO_SANDBOX,
    },
    load: async () => (await making()).newCommand,
  },
  {
    usage: "keep <n>",
    summary: "Make a workspace permanent",
    arguments: WORKSPACE,
    load: async () => (await making()).keepCommand,
  },
  {
    usage: "adopt <source>",
    summary: "Make a workspace of a worktree or a branch, which stays as it is",
    arguments: { source: "a worktree's folder, or a branch" },
    options: {
      "--name <name>": "the workspace's name; by default, the source's",
      "--issue <n>": "make it this issue's workspace",
      ...NO_SANDBOX,
    },
    load: async () => (await making()).adoptCommand,
  },
];
