import { isatty } from "node:tty";
import { execa } from "execa";
import { LoopError } from "../../../core/errors.ts";
import { openLoop } from "../../../loop/open-loop.ts";
import { type Attached, attach } from "../../../loop/workspaces/attach.ts";
import { type HandBack, handBack } from "../../../loop/workspaces/hand-back.ts";
import type { Handler, Output } from "../../command.ts";
import { textOption, usageError } from "../../input.ts";
import { parseTarget } from "../../resolve-workspace.ts";
import { terminalControls, workerFor } from "./agent.ts";

const WHY_HELD = {
  asked: "is still on hold, as you asked",
  interrupted: "is still on hold, since the session was cut short",
  "earlier-hold": "is on hold for another reason, so nothing was handed back",
  stopped: "is still stopped, since nothing changed",
} satisfies Record<Extract<Attached, { state: "held" }>["why"], string>;

export const attachCommand: Handler = async (invocation) => {
  const { argument, options, json } = invocation;
  const onTerminal = isatty(0);
  if (!options.shell && !(onTerminal && process.stdout.isTTY))
    throw usageError("The agent's conversation needs a terminal.", "Run this in one, or use --shell.");
  const loop = await openLoop();
  const worker = await workerFor(loop, invocation);
  const controls = terminalControls();
  const attached = await attach(loop, worker, parseTarget(loop, argument), {
    ...controls,
    title: textOption(invocation, "message"),
    keepHold: options.keepHold === true,
    // Only the foreground program gets SIGHUP, and a shell may take the lost terminal for a plain end of input.
    hasHungUp: () => onTerminal && !isatty(0),
    shell: options.shell ? ({ path }) => openShell(path, controls.signal, json) : undefined,
  });
  return outputOf(attached);
};

export const handBackCommand: Handler = async (invocation) => {
  const loop = await openLoop();
  const worker = await workerFor(loop, invocation);
  const options = { ...terminalControls(), title: textOption(invocation, "message") };
  return outputOf(await handBack(loop, worker, parseTarget(loop, invocation.argument), options));
};

/** A shell exits with the code of its last command, which says nothing of the person's wish. */
async function openShell(path: string, cancelSignal: AbortSignal, json: boolean): Promise<boolean> {
  const shell = process.env.SHELL || "/bin/sh";
  const { exitCode, isTerminated, isCanceled, shortMessage } = await execa(shell, {
    cwd: path,
    stdio: ["inherit", json ? 2 : "inherit", "inherit"],
    cancelSignal,
    killSignal: "SIGHUP",
    reject: false,
  });
  if (isTerminated || isCanceled) return false;
  if (exitCode !== undefined) return true;
  throw new LoopError("no-shell", `${shell} did not start: ${shortMessage}`, {
    hint: "Correct SHELL and attach again. An issue stays on hold until then.",
  });
}

function outputOf(result: Attached | HandBack): Output {
  const exitCode = ["refused", "unrevised"].includes(result.state)
    ? 1
    : result.state === "needs-approval"
      ? 3
      : undefined;
  return { json: result, text: render(result), exitCode };
}

function render(result: Attached | HandBack): string {
  if (result.state === "left")
    return `Your changes stay in ${result.path}. It has no issue under way, so nothing was published.`;
  const { issue } = result;
  const command = (verb: string) => `\`repo-ai workspace ${verb} ${issue}\``;
  const ways = `${command("hand-back")} publishes the work, ${command("attach")} goes back in`;
  switch (result.state) {
    case "published":
      return `Published ${result.commit.slice(0, 7)} for #${issue}${result.pull ? ` in #${result.pull}` : ""}. The hold is over, and the loop has it reviewed.`;
    case "unchanged":
      return `There was nothing new to publish. The hold on #${issue} is over.`;
    case "needs-approval":
      return `The work changes workflows, so it is withheld. Comment \`/ai approve\` on #${issue}, then run ${command("hand-back")}.`;
    case "revised":
      return `Attempt ${result.attempt} of #${issue} is now ${result.commit.slice(0, 7)}. A loop has it reviewed, and \`repo-ai pick ${issue} ${result.attempt}\` publishes it.`;
    case "unrevised":
      return `${result.detail}\n\nAttempt ${result.attempt} is as it was. Your changes stay in ${result.path}.`;
    case "held":
      return `#${issue} ${WHY_HELD[result.why]}. ${ways}.`;
    case "refused":
      return `${result.detail}\n\nNothing was published, and #${issue} is still on hold. ${ways}, and ${command("start")} gives it to the agent.`;
  }
}
