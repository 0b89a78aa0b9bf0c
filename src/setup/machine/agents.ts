import { resolve } from "node:path";
import type { Engine } from "../../agents/engine.ts";
import { openEngine } from "../../agents/open-engine.ts";
import { PROGRAMS } from "../../agents/programs.ts";
import { openSandbox } from "../../agents/sandbox.ts";
import { inTrialSite } from "../../agents/trial-site.ts";
import { LoopError } from "../../core/errors.ts";
import type { Config } from "../../core/model/config.ts";
import type { EngineConfig } from "../../core/model/engine.ts";
import type { Task } from "../../core/model/task.ts";
import { ASSUMED_PRICE, priceOf } from "../../core/prices.ts";
import { enginesInUse } from "../../core/steering/engines.ts";
import { MINUTE } from "../../core/time.ts";
import { renderUsage, renderUsd } from "../../core/usage.ts";
import { type Check, failure, note, type Observation, pass } from "../check.ts";
import type { Site } from "../site.ts";

export const sandboxCheck: Check = {
  id: "sandbox",
  about:
    "Agents, checks and installs run in a sandbox. A trial command shows that it starts on this machine.",
  needsNetwork: false,
  async run(site) {
    await (await openAgents(site)).sandbox.verify();
    if (site.sandboxed) return [pass("The sandbox starts.")];
    return [
      note("With --no-sandbox, agents can use whatever you can.", "Do that only on a throwaway machine."),
    ];
  },
};

export const engineCheck: Check = {
  id: "engine",
  about:
    "Each coding agent in the config must be installed and have a key. No model is called: `doctor --probe` does that.",
  needsNetwork: false,
  async run(site) {
    const { engines } = await openAgents(site);
    const observations = [...(await Promise.all(engines.map(examine))), ...notePrices(await site.config())];
    return [...new Map(observations.map((seen) => [JSON.stringify(seen), seen])).values()];
  },
};

async function examine({ engine, kind }: Opened): Promise<Observation> {
  try {
    await engine.verify();
    const version = await engine.readVersion?.();
    if (kind === "command") return pass("The command engine is ready.");
    const { title, npm, verified } = PROGRAMS[kind];
    const ready = `The ${kind} engine is ready: ${title} ${version}`;
    if (version === verified) return pass(`${ready}, the version that repo-ai was verified on.`);
    return note(
      `${ready}. repo-ai was verified on ${verified}.`,
      `If tasks fail, run \`npm install -g ${npm}@${verified}\`.`,
    );
  } catch (error) {
    // One engine's trouble must not hide another's.
    if (!(error instanceof LoopError)) throw error;
    return failure(error.message, error.details.hint);
  }
}

function notePrices(config: Config): Observation[] {
  const { input, output } = ASSUMED_PRICE;
  return enginesInUse(config).flatMap((engine) => {
    if (engine.kind !== "codex" && engine.kind !== "gemini") return [];
    if (priceOf(config, engine.kind, engine.model) !== ASSUMED_PRICE) return [];
    return note(
      `${PROGRAMS[engine.kind].title} names no price, so the budgets count a million tokens as ${renderUsd(input)} in and ${renderUsd(output)} out.`,
      `Put your model's own under "prices": {"${engine.model ?? engine.kind}": {"input", "cachedInput", "output"}} in .repo-ai.json.`,
    );
  });
}

export const PROBE_BUDGET = { usd: 0.5, outputTokens: 4000, minutes: 3 };

const PROBE_TASK: Task = {
  version: 1,
  id: "probe",
  role: "implement",
  repository: "repo-ai/probe",
  issue: {
    number: 1,
    title: "Answer the probe",
    body: 'This only tests that you can be reached. Change nothing, and answer with the outcome "no-change".',
  },
  branch: "ai-1-probe",
  base: "main",
  workspace: "ai-1-probe",
  remarks: [],
  feedback: [],
  findings: [],
  failedChecks: [],
  issueEdited: false,
  budget: PROBE_BUDGET,
};

/** It costs money, so it is in no catalogue and runs only when asked for. */
export const probeCheck: Check = {
  id: "probe",
  about: "The engine runs one tiny task in a scratch folder, as it would run a real one.",
  needsNetwork: true,
  async run(site) {
    const { engines } = await openAgents(site);
    // One run of each kind, and together they keep to the budget that the person agreed to.
    const kinds = engines.filter(
      ({ kind }, index) => index === engines.findIndex((other) => other.kind === kind),
    );
    return Promise.all(kinds.map((opened) => probe(site, opened, kinds.length)));
  },
};

async function probe(site: Site, { engine, kind }: Opened, among: number): Promise<Observation> {
  await engine.verify();
  const { checkout } = await site.project();
  const { end, usage, denials } = await inTrialSite((trial) =>
    engine.run({
      task: PROBE_TASK,
      site: { ...trial, checkout: checkout.root },
      prompt: PROBE_TASK.issue.body,
      projectInstructions: "",
      budget: { ...PROBE_BUDGET, usd: PROBE_BUDGET.usd / among },
      signal: AbortSignal.timeout(PROBE_BUDGET.minutes * MINUTE),
      onActivity() {},
    }),
  );
  const name = among > 1 ? `The ${kind} engine` : "The engine";
  if (end.kind === "built") return pass(`${name} answered${usage.usd ? `, for ${renderUsage(usage)}` : ""}.`);
  const why = "detail" in end ? end.detail : "it ran out of time or money.";
  return failure(
    `${name} gave no answer: ${why}`,
    denials.join(" ") || "Check its key, its model and `engine` in .repo-ai.json.",
  );
}

interface Opened {
  engine: Engine;
  kind: EngineConfig["kind"];
}

async function openAgents(site: Site) {
  const [{ checkout, env }, config] = await Promise.all([site.project(), site.config()]);
  const keyFile = env.GITHUB_APP_PRIVATE_KEY_FILE;
  const sandbox = openSandbox({
    enabled: site.sandboxed,
    config,
    env,
    hiddenFiles: keyFile ? [resolve(keyFile)] : [],
  });
  const engines = enginesInUse(config).map(
    (engine): Opened => ({
      engine: openEngine({ config: { ...config, engine }, sandbox, env, checkout: checkout.root }),
      kind: engine.kind,
    }),
  );
  return { sandbox, engines };
}
