import { randomUUID } from "node:crypto";
import type { ClaudeEngine } from "../../core/model/engine.ts";
import { NO_USAGE } from "../../core/usage.ts";
import {
  type Conversation,
  readConversation,
  recordName,
  saveConversation,
  saveLastBuilder,
  speakerOf,
  writeRecord,
} from "../conversation.ts";
import type { Engine, Turn, TurnResult } from "../engine.ts";
import { renderProjectInstructions } from "../instructions.ts";
import { usesSubscription } from "../model-access.ts";
import type { EngineOptions } from "../open-engine.ts";
import { readRole } from "../role.ts";
import type { ShellResult } from "../sandbox.ts";
import { claudeRequest } from "./access.ts";
import { attachClaude } from "./attach.ts";
import { parseEvent, renderActivity } from "./events.ts";
import { type Invocation, renderArguments, renderInput } from "./invocation.ts";
import { Transcript } from "./transcript.ts";
import { readClaudeVersion, verifyClaude } from "./verify.ts";

export function openClaudeEngine(engine: ClaudeEngine, options: EngineOptions): Engine {
  async function converse(turn: Turn, earlier: Conversation | undefined): Promise<TurnResult> {
    // The id is chosen here and saved first, so that the conversation can be found after a kill.
    const conversation = earlier ?? { session: randomUUID(), usd: 0 };
    const speaker = speakerOf(engine, turn.task.role);
    const terms = readRole(turn.task);
    saveConversation(turn.site, speaker, conversation);
    if (terms.may.edit) saveLastBuilder(turn.site, speaker);
    const transcript = new Transcript(turn.task, terms.skill);
    const exit = await execute(options, transcript, {
      turn,
      terms,
      site: turn.site,
      may: terms.may,
      model: speaker.model,
      confined: options.sandbox.enabled,
      session: conversation.session,
      resumes: earlier !== undefined,
      instructionsFile: writeRecord(turn.site, recordName(speaker, "md"), renderProjectInstructions(turn)),
    });
    if (earlier && transcript.lostConversation) return converse(turn, undefined);

    const total = transcript.result?.total_cost_usd ?? 0;
    if (total > 0) saveConversation(turn.site, speaker, { ...conversation, usd: total });
    return {
      end: turn.signal.aborted ? { kind: "aborted" } : transcript.end(exit),
      usage: {
        // A lower total means that Claude Code has lost its count, and started again.
        usd: total >= conversation.usd ? total - conversation.usd : total,
        outputTokens: transcript.result?.usage?.output_tokens ?? 0,
        unpricedTokens: 0,
        estimated: usesSubscription(options.config, options.env),
      },
      denials: exit.denials,
    };
  }

  return {
    verify: () => verifyClaude(options),
    readVersion: () => readClaudeVersion(options),
    async run(turn) {
      if (turn.budget.usd <= 0) return { end: { kind: "over-budget" }, usage: NO_USAGE, denials: [] };
      return converse(
        turn,
        turn.followUp === undefined
          ? undefined
          : readConversation(turn.site, speakerOf(engine, turn.task.role)),
      );
    },
    attach: (visit) => attachClaude(engine, options, visit),
  };
}

function execute(
  options: EngineOptions,
  transcript: Transcript,
  invocation: Invocation,
): Promise<ShellResult> {
  const { task, site, signal, onActivity } = invocation.turn;
  const { program, request } = claudeRequest(options, site, task.role);
  const pointless = new AbortController();
  return options.sandbox.runProgram({
    ...request,
    readOnly: !invocation.may.edit,
    argv: [program, ...renderArguments(invocation)],
    input: renderInput(invocation),
    signal: AbortSignal.any([signal, pointless.signal]),
    // After SIGINT it still reports what it spent; after SIGTERM it does not.
    stopSignal: "SIGINT",
    onLine(line) {
      const event = parseEvent(line);
      if (!event) return;
      transcript.add(event);
      if (transcript.lacksSkill) pointless.abort();
      for (const activity of renderActivity(event, site.worktree)) onActivity(activity);
    },
  });
}
