import type { Definition } from "../command.ts";
import { NO_SANDBOX } from "./running.ts";

const WORKSPACE = "an issue, its pull request, or a workspace's name";
const load = (name: "snapshotCommand" | "snapshotsCommand" | "restoreCommand") => async () =>
  (await import("../commands/snapshots.ts"))[name];

export const SNAPSHOTS: Definition[] = [
  {
    usage: "snapshot <n>",
    summary: "Record a workspace's commits, files and conversation",
    arguments: { n: WORKSPACE },
    options: { "-m, --message <text>": "a note to know it by" },
    load: load("snapshotCommand"),
  },
  {
    usage: "snapshots [n]",
    summary: "List the snapshots of a workspace, or of all",
    arguments: { n: WORKSPACE },
    load: load("snapshotsCommand"),
  },
  {
    usage: "restore <n> [id]",
    summary: "Bring back a snapshot, after taking one of what is there",
    arguments: { n: `${WORKSPACE}, or a snapshot's id`, id: "which of its snapshots; the newest by default" },
    options: { "--as <name>": "make a new workspace of it, and leave this one as it is", ...NO_SANDBOX },
    load: load("restoreCommand"),
  },
  {
    usage: "rm <n>",
    summary: "Remove a workspace, and keep a last snapshot for 30 days",
    arguments: { n: WORKSPACE },
    load: async () => (await import("../commands/remove-workspaces.ts")).rmCommand,
  },
  {
    usage: "gc",
    summary: "Remove the workspaces that are merged or finished, and say why the others stay",
    options: { "--dry-run": "only say what would be removed" },
    load: async () => (await import("../commands/remove-workspaces.ts")).gcCommand,
  },
];
