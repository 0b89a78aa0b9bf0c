import type { Definition } from "../command.ts";

const N = { n: "an issue or its pull request" };
const PREVIEW_OPTIONS = {
  "--preview <name>": "which of the previews; by default, those that the change touches",
  "--no-sandbox": "run the agent's code unconfined, on a throwaway machine",
};

export const CHECKS: Definition[] = [
  {
    usage: "check",
    summary: "Run the check plan on this folder, as the loop does before a push",
    options: {
      "--changed <ref>": "skip steps whose paths are untouched since this branch left the ref",
      "--step <name>": { summary: "run only this step", repeatable: true },
      "--profile <name>": "run the steps of this profile in place of `default`",
      "--fix": "run the steps' fixers first",
      "--fresh": "run steps that have passed on the same files",
      "--print-plan": "say what would run, and run nothing",
      "--plan <file>": "take the steps from this file in place of .repo-ai.json",
    },
    load: async () => (await import("../commands/check.ts")).checkCommand,
  },
  {
    usage: "preview <n>",
    summary: "Serve an issue's work on this machine",
    arguments: N,
    options: { "--port <port>": "where to serve it; a free port by default", ...PREVIEW_OPTIONS },
    load: async () => (await import("../commands/preview.ts")).previewCommand,
  },
  {
    usage: "shot <n>",
    summary: "Take screenshots of an issue's work, before and after",
    arguments: N,
    options: {
      "--route <path>": { summary: "capture this in place of what the agent declared", repeatable: true },
      "--out <folder>": "where to write the images",
      ...PREVIEW_OPTIONS,
    },
    load: async () => (await import("../commands/preview.ts")).shotCommand,
  },
];
