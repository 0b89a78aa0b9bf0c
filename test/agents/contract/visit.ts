// Runs in a terminal of the test's, and attaches as `workspace attach` does.
import { readFileSync } from "node:fs";
import { openEngine } from "../../../src/agents/open-engine.ts";
import { openSandbox } from "../../../src/agents/sandbox.ts";

const { site, options, prompt } = JSON.parse(readFileSync(process.argv[2] ?? "", "utf8"));
process.on("SIGINT", () => {});
const engine = openEngine({ ...options, sandbox: openSandbox(options) });
const result = await engine.attach?.({
  site,
  prompt,
  projectInstructions: "",
  signal: new AbortController().signal,
});
process.stdout.write(`The visit ended with ${result?.exitCode}\n`);
