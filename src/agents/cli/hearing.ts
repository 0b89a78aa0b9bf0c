import { cut, cutStart, LIMITS } from "../../core/text.ts";
import { renderActivityLine } from "../activity.ts";
import { parseAnswer } from "../answer.ts";
import type { Turn, TurnEnd } from "../engine.ts";
import type { ShellResult } from "../sandbox.ts";
import type { Heard } from "./cli.ts";
import { parseFinalObject } from "./final-answer.ts";

const LONGEST_MESSAGE = 4_000_000;

/** What one run of a CLI has reported so far. */
export class Hearing {
  session: string | undefined;
  /** The price of each request that it named one for. */
  readonly quoted: number[] = [];
  #message = "";
  #error: string | undefined;
  readonly #turn: Turn;

  constructor(turn: Turn) {
    this.#turn = turn;
  }

  add({ session, text, continues, action, usd = 0, error }: Heard): void {
    this.session ??= session;
    this.#error = error ?? this.#error;
    if (usd > 0) this.quoted.push(usd);
    if (action !== undefined) {
      // What was said before a tool was used is a remark, and cannot be the answer.
      const lines = [this.#message, action].map((line) => renderActivityLine(line, this.#turn.site.worktree));
      for (const line of lines.filter(Boolean)) this.#turn.onActivity(line);
      this.#message = "";
    }
    if (text !== undefined) this.#message = ((continues ? this.#message : "") + text).slice(-LONGEST_MESSAGE);
  }

  crash(title: string, { exitCode, output }: ShellResult): TurnEnd | undefined {
    if (exitCode === 0) return undefined;
    const reason = this.#error ? cut(this.#error, LIMITS.finding) : cutStart(output.trim(), LIMITS.finding);
    return { kind: "failed", detail: `${title} exited with code ${exitCode}. ${reason}`.trim() };
  }

  answer(): TurnEnd {
    const value = parseFinalObject(this.#message);
    if (value) return parseAnswer(this.#turn.task, value);
    const said = cut(this.#error ?? this.#message, LIMITS.finding);
    return { kind: "failed", detail: `The agent gave no answer. It said: ${said}` };
  }
}
