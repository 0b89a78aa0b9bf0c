import type { Millis } from "../../core/model/basics.ts";
import type { Pause } from "../../core/model/ledger.ts";
import type { Task } from "../../core/model/task.ts";
import { cut, cutStart, LIMITS } from "../../core/text.ts";
import { SECOND } from "../../core/time.ts";
import { parseAnswer } from "../answer.ts";
import type { TurnEnd } from "../engine.ts";
import { causeOfStatus, parseSpendingLimit } from "../refusal.ts";
import type { ShellResult } from "../sandbox.ts";
import type { ClaudeEvent, ResultEvent } from "./events.ts";

const CAUSES: Record<string, Pause["cause"]> = {
  rate_limit: "usage-limit",
  billing_error: "usage-limit",
  authentication_failed: "rejected-key",
  server_error: "outage",
  overloaded: "outage",
  // Every task would fail alike, so no issue is to blame.
  model_not_found: "outage",
};

/** What one run of Claude Code has reported so far. */
export class Transcript {
  result: ResultEvent | undefined;
  lacksSkill = false;
  #requestError: string | undefined;
  #resetsAt: Millis | undefined;
  readonly #task: Task;
  readonly #skill: string | undefined;

  constructor(task: Task, skill: string | undefined) {
    this.#task = task;
    this.#skill = skill;
  }

  add(event: ClaudeEvent): void {
    if (event.type === "system" && event.subtype === "init") {
      // An unknown skill is no error to Claude Code, which would go on without the role's instructions.
      this.lacksSkill = this.#skill !== undefined && !event.skills?.includes(this.#skill);
    } else if (event.type === "rate_limit_event") {
      const { status, resetsAt } = event.rate_limit_info ?? {};
      this.#resetsAt = status === "rejected" && resetsAt ? resetsAt * SECOND : undefined;
    } else if (event.type === "assistant") {
      this.#requestError = event.error;
    } else if (event.type === "result" && !event.local_command) {
      this.result = event;
    }
  }

  get lostConversation(): boolean {
    return this.result?.startup_failure_reason === "resume_target_not_found";
  }

  end({ exitCode, output }: ShellResult): TurnEnd {
    const { result } = this;
    if (this.lacksSkill) return failed(`Claude Code did not load the skill ${this.#skill}.`);
    if (!result) {
      return failed(
        `Claude Code exited with code ${exitCode} and no result. ${cutStart(output, LIMITS.finding)}`,
      );
    }
    if (result.subtype === "error_max_budget_usd") return { kind: "over-budget" };

    const said = cut(result.result || result.errors?.join(" ") || result.subtype, LIMITS.finding);
    // Only a failed request is classified, so nothing that the model or a tool prints can pause the engine.
    if (result.is_error || this.#requestError) {
      return this.#pause(result, said) ?? failed(`Claude Code failed: ${said}`);
    }
    if (result.structured_output === undefined) return failed(`The agent gave no answer. It said: ${said}`);
    return parseAnswer(this.#task, result.structured_output);
  }

  #pause({ api_error_status: status }: ResultEvent, detail: string): TurnEnd | undefined {
    const spending = status === 400 && parseSpendingLimit(detail);
    if (spending) return { kind: "unavailable", ...spending };
    const cause = CAUSES[this.#requestError ?? ""] ?? causeOfStatus(status ?? 0);
    if (!cause) return undefined;
    const until = this.#resetsAt;
    return { kind: "unavailable", cause, detail, ...(cause === "usage-limit" && until ? { until } : {}) };
  }
}

function failed(detail: string): TurnEnd {
  return { kind: "failed", detail: detail.trim() };
}
