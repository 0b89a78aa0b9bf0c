import { LoopError } from "../../core/errors.ts";
import type { CliEngine } from "../../core/model/engine.ts";
import { modelFor } from "../../core/steering/engines.ts";
import { addUsage, NO_USAGE } from "../../core/usage.ts";
import { readConversation, saveLastBuilder, speakerOf, visitedSpeaker } from "../conversation.ts";
import type { Engine, Turn, TurnResult } from "../engine.ts";
import { renderOpening, renderProjectInstructions } from "../instructions.ts";
import type { EngineOptions } from "../open-engine.ts";
import { askCli, findCli, VERSION_QUESTION } from "../programs.ts";
import { Relay } from "../relay/relay.ts";
import { readRole } from "../role.ts";
import type { Cli } from "./cli.ts";
import { exchange } from "./exchange.ts";
import { renderAnswerFormat } from "./final-answer.ts";
import { listHidden, prepareLaunch, upstreamOf } from "./launch.ts";

const BUILDER = { edit: true, shell: true };
/** Asked for its version, a CLI calls no model. */
const NO_RELAY = { url: "http://127.0.0.1:1", token: "none" };

/** Codex, Gemini CLI or opencode. */
export function openCliEngine(cli: Cli, engine: CliEngine, options: EngineOptions): Engine {
  const { env, sandbox } = options;

  async function converse(turn: Turn): Promise<TurnResult> {
    const { task, site, followUp } = turn;
    const speaker = speakerOf(engine, task.role);
    const { instructions, may, schema } = readRole(task);
    if (may.edit) saveLastBuilder(site, speaker);

    let usage = NO_USAGE;
    const denials = new Set<string>();
    const say = async (parts: string[], session?: string) => {
      const budget = {
        usd: turn.budget.usd - usage.usd,
        outputTokens: turn.budget.outputTokens - usage.unpricedTokens,
      };
      const input = [...parts, renderAnswerFormat(schema)].join("\n\n");
      const result = await exchange(cli, options, { turn: { ...turn, budget }, speaker, input, session });
      usage = addUsage(usage, result.usage);
      for (const denial of result.denials) denials.add(denial);
      return result;
    };

    const earlier = followUp && readConversation(site, speaker);
    // The heading keeps a follow-up that starts with a slash from passing for a command.
    let last = earlier ? await say(["# Next", followUp], earlier.session) : undefined;
    // A conversation that the CLI cannot find is begun again.
    if (!last || (last.end.kind === "failed" && !last.session))
      last = await say(["# Your role", instructions, renderOpening(turn)]);
    // These CLIs do not hold a model to a schema. A reminder costs less than doing the task again.
    if (last.end.kind === "failed" && last.finished && last.session)
      last = await say([last.end.detail], last.session);
    return { end: last.end, usage, denials: [...denials] };
  }

  /** Why the CLI cannot start. What this machine lacks is no fault of the issue whose override named the engine. */
  function findLack(turn: Turn): TurnResult | undefined {
    try {
      findCli(cli.name, env);
      upstreamOf(cli, modelFor(engine, turn.task.role), env);
      listHidden(cli, turn.site, sandbox.enabled);
      return undefined;
    } catch (error) {
      if (!(error instanceof LoopError)) throw error;
      const detail = `${error.message} ${error.details.hint}`;
      const cause = error.code === "agent-missing" ? "outage" : "rejected-key";
      const end = error.details.usage
        ? ({ kind: "failed", detail } as const)
        : ({ kind: "unavailable", cause, detail } as const);
      return { end, usage: NO_USAGE, denials: [] };
    }
  }

  let version: Promise<string> | undefined;
  function readVersion(): Promise<string> {
    const particulars = {
      speaker: speakerOf(engine, "implement"),
      may: BUILDER,
      instructions: "",
      input: "",
    };
    version ??= askCli(options, cli.name, {
      ...VERSION_QUESTION,
      access: (site) => ({
        env: prepareLaunch(cli, options, { ...particulars, site }, NO_RELAY).request.env,
      }),
    });
    return version;
  }

  return {
    async verify() {
      findCli(cli.name, env);
      for (const model of [engine.model, ...Object.values(engine.models ?? {})]) upstreamOf(cli, model, env);
      await readVersion();
    },
    readVersion,
    run: async (turn) => findLack(turn) ?? converse(turn),
    attach(visit) {
      const { site, signal, prompt } = visit;
      const speaker = visitedSpeaker(site, engine);
      const relay = new Relay(upstreamOf(cli, speaker.model, env));
      return relay.during((url) => {
        const particulars = {
          speaker,
          site,
          may: BUILDER,
          input: "",
          instructions: renderProjectInstructions(visit),
        };
        const { program, setting, request } = prepareLaunch(cli, options, particulars, {
          url,
          token: relay.token,
        });
        const argv = [program, ...cli.interactive(setting, prompt)];
        // Under CI, a CLI takes it that nobody is there.
        return sandbox.runProgram({
          ...request,
          env: { ...request.env, CI: undefined },
          argv,
          terminal: true,
          signal,
        });
      });
    },
  };
}
