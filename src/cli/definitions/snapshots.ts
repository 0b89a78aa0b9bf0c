import type { Definition } from "../command.ts";

export const SNAPSHOTS: Definition[] = [
  {
    usage: "restore <n>",
    summary: "Bring back an issue's saved commits and files",
    load: async () => (await import("../commands/workspace.ts")).restoreCommand,
  },
];
