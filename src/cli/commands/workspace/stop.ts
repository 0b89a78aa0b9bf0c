import { numberIn } from "../../../core/job.ts";
import { REASONS } from "../../../core/reasons.ts";
import { openLoop } from "../../../loop/open-loop.ts";
import { openProject } from "../../../loop/project.ts";
import { openLocalGit, requireWorkspace } from "../../../loop/workspaces/find.ts";
import { promptAgent } from "../../../loop/workspaces/prompt-agent.ts";
import { noWork, readStanding } from "../../../loop/workspaces/standing.ts";
import { type Started, startIssue } from "../../../loop/workspaces/start.ts";
import { stopWorkspace } from "../../../loop/workspaces/stop.ts";
import type { Handler } from "../../command.ts";
import { needsYes, openTerminal } from "../../dialogue.ts";
import { parseTarget } from "../../resolve-workspace.ts";
import { renderStopped } from "../../view/workspaces.ts";
import { outputOfReply, readPrompt, terminalControls, workerFor } from "./agent.ts";

export const stopCommand: Handler = async (invocation) => {
  const project = await openProject();
  const git = openLocalGit(project);
  const worktree = await requireWorkspace(git, parseTarget(project, invocation.argument));
  const situation = `An agent is mid-turn in ${worktree.name}`;
  const terminal = openTerminal(
    invocation,
    needsYes(situation, ["workspace", "stop", worktree.name, "--yes"]),
  );
  const stopped = await stopWorkspace(git, worktree, {
    connect: () => openLoop(),
    mayInterrupt: () => terminal.agree(`${situation}. Stop it? Its files and its conversation are kept.`),
  });
  return { json: stopped, text: renderStopped(stopped) };
};

export const startCommand: Handler = async (invocation) => {
  const words = await readPrompt(invocation);
  const loop = await openLoop();
  const target = parseTarget(loop, invocation.argument);
  const standing = await readStanding(loop, target);
  if (standing) {
    const started = await startIssue(loop, standing, words);
    return { json: started, text: renderStarted(started) };
  }
  if (typeof target !== "string" || numberIn(target) !== undefined) throw noWork(target);
  const worktree = await requireWorkspace(loop.git, target);
  const worker = await workerFor(loop, invocation);
  const reply = await promptAgent(loop, worker, worktree, { ...terminalControls(), words });
  return outputOfReply({ name: worktree.name, path: worktree.path }, reply);
};

function renderStarted({ issue, state, waitsFor }: Started): string {
  if (waitsFor)
    return `#${issue} is not on hold, but needs a person: ${REASONS[waitsFor].text}. \`repo-ai why ${issue}\` says what to do.`;
  if (state === "already") return `#${issue} is not stopped.`;
  return `#${issue} goes on. This machine's loop resumes its conversation; \`repo-ai run\` starts one.`;
}
