import { priceOf } from "../../core/prices.ts";
import { parseObject } from "../answer.ts";
import { type Speaker, saveConversation } from "../conversation.ts";
import type { Turn, TurnEnd, TurnResult } from "../engine.ts";
import { renderProjectInstructions } from "../instructions.ts";
import type { EngineOptions } from "../open-engine.ts";
import { PROGRAMS } from "../programs.ts";
import { Relay } from "../relay/relay.ts";
import { readRole } from "../role.ts";
import { checkData } from "../role-data.ts";
import type { Cli } from "./cli.ts";
import { Hearing } from "./hearing.ts";
import { prepareLaunch, upstreamOf } from "./launch.ts";
import { reckonUsage } from "./spending.ts";

export interface Words {
  turn: Turn;
  speaker: Speaker;
  input: string;
  /** The conversation to go on with. */
  session?: string;
}

export interface Exchange extends TurnResult {
  /** Absent when the CLI ended before it had a conversation. */
  session: string | undefined;
  /** The agent ended its turn by itself, with or without a valid answer. */
  finished: boolean;
}

/** One headless run of a CLI. */
export async function exchange(cli: Cli, options: EngineOptions, words: Words): Promise<Exchange> {
  const { turn, speaker, input, session } = words;
  const { site, budget } = turn;
  const hearing = new Hearing(turn);
  const stopping = new AbortController();
  let stopped: TurnEnd | undefined;
  const stop = (end: TurnEnd) => {
    stopped ??= end;
    stopping.abort();
  };
  const price = priceOf(options.config, cli.name, speaker.model);
  const spent = () => reckonUsage(relay.meters, hearing.quoted, price);
  const relay: Relay = new Relay({
    ...upstreamOf(cli, speaker.model, options.env),
    mayAsk() {
      const { usd, unpricedTokens } = spent();
      if (usd >= budget.usd || unpricedTokens >= budget.outputTokens) stop({ kind: "over-budget" });
      return !stopped;
    },
    onRefusal: (refusal) => stop({ kind: "unavailable", ...refusal }),
    onRetry: ({ cause }) => turn.onActivity(`Retrying the model (${cause})`),
  });

  const exit = await relay.during((url) => {
    const { may } = readRole(turn.task);
    const particulars = { speaker, site, may, input, instructions: renderProjectInstructions(turn) };
    const { program, setting, request } = prepareLaunch(cli, options, particulars, {
      url,
      token: relay.token,
    });
    return options.sandbox.runProgram({
      ...request,
      argv: [program, ...cli.headless(setting, session)],
      input,
      signal: AbortSignal.any([turn.signal, stopping.signal]),
      onLine(line) {
        const heard = cli.hear(parseObject(line) ?? {});
        // At once, so that the conversation can be found after a kill.
        if (heard.session && !hearing.session)
          saveConversation(site, speaker, { session: heard.session, usd: 0 });
        hearing.add(heard);
      },
    });
  });

  const cutShort: TurnEnd | undefined = turn.signal.aborted
    ? { kind: "aborted" }
    : (stopped ?? hearing.crash(PROGRAMS[cli.name].title, exit));
  const end = cutShort ?? (await checkData(turn.task, hearing.answer()));
  const refusal = end.kind === "failed" ? relay.refusal : undefined;
  return {
    end: refusal ? { kind: "unavailable", ...refusal } : end,
    usage: spent(),
    denials: exit.denials,
    session: hearing.session,
    finished: !cutShort,
  };
}
