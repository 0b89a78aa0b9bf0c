import { confirm, isCancel } from "@clack/prompts";
import { LoopError } from "../core/errors.ts";
import { shellWord } from "../core/shell-word.ts";
import type { Dialogue } from "../setup/apply-fix.ts";
import type { Invocation } from "./command.ts";
import { printable, printLine } from "./print.ts";
import { renderSteps } from "./view/fix.ts";

export interface Terminal extends Dialogue {
  say(text: string): void;
}

export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/** The refusal of a command that would have to ask. `args` is the command with its `--yes`. */
export function needsYes(what: string, args: string[]): LoopError {
  return new LoopError("needs-yes", `${what}, and there is no terminal to ask in.`, {
    hint: `To agree beforehand, run \`repo-ai ${args.map(shellWord).join(" ")}\`.`,
    usage: true,
    nextCommandArgs: args,
  });
}

/** Without a terminal and without `--yes`, `refusal` is thrown at the first question. With none, that is a yes. */
export function openTerminal({ options, json }: Invocation, refusal?: LoopError): Terminal {
  const say = (text: string) => {
    if (!json) printLine(process.stdout, text);
    // The JSON result holds all of it, so it is repeated only for a person who is being asked.
    else if (canAsk() && !options.yes) printLine(process.stderr, text);
  };
  return {
    say,
    show: (steps) => say(renderSteps(steps)),
    async agree(question) {
      if (options.yes) return true;
      if (canAsk()) return ask(question, true);
      if (refusal) throw refusal;
      return true;
    },
    consent: async (question) => !options.yes && canAsk() && ask(question, false),
  };
}

async function ask(question: string, initialValue: boolean): Promise<boolean> {
  const answer = await confirm({
    message: printable(question),
    initialValue,
    output: process.stderr,
    withGuide: false,
  });
  if (!isCancel(answer)) return answer;
  throw new LoopError("cancelled", "Stopped.", { hint: "Run the command again to go on from here." });
}
