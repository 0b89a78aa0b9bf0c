import { parseUntil, UNTIL_FORMS } from "../../../core/steering/until.ts";
import { openLoop } from "../../../loop/open-loop.ts";
import { openProject } from "../../../loop/project.ts";
import { adoptWorkspace } from "../../../loop/workspaces/adopt.ts";
import { createWorkspace, keepWorkspace } from "../../../loop/workspaces/create.ts";
import { openLocalGit, requireWorkspace } from "../../../loop/workspaces/find.ts";
import { promptAgent } from "../../../loop/workspaces/prompt-agent.ts";
import type { Handler, Invocation } from "../../command.ts";
import { textOption, usageError } from "../../input.ts";
import { parseReference } from "../../resolve-issue.ts";
import { parseTarget } from "../../resolve-workspace.ts";
import { outputOfReply, readPrompt, terminalControls, workerFor } from "./agent.ts";

export const newCommand: Handler = async (invocation) => {
  const expiresAt = expiryOf(invocation);
  const words = await readPrompt(invocation);
  const loop = await openLoop();
  const worker = await workerFor(loop, invocation);
  if (words !== undefined) await worker.verify();
  const controls = terminalControls();
  const wanted = invocation.argument ?? `workspace-${loop.newId().slice(0, 6)}`;
  const workshop = worker.benchFor({ role: "implement" });
  const { name, path, branch } = await createWorkspace(workshop, wanted, { ...controls, expiresAt });
  const made = { name, path, branch, expiresAt };
  if (words === undefined) return { json: made, text: path };
  const worktree = await requireWorkspace(loop.git, name);
  return outputOfReply(made, await promptAgent(loop, worker, worktree, { ...controls, words }));
};

export const keepCommand: Handler = async ({ argument }) => {
  const project = await openProject();
  const worktree = await requireWorkspace(openLocalGit(project), parseTarget(project, argument));
  const state = (await keepWorkspace(worktree)) ? "done" : "already";
  return { json: { name: worktree.name, state }, text: `${worktree.name} is permanent.` };
};

export const adoptCommand: Handler = async (invocation) => {
  const { argument = "" } = invocation;
  const [name, reference] = [textOption(invocation, "name"), textOption(invocation, "issue")];
  if (name !== undefined && reference !== undefined)
    throw usageError("An issue's workspace is named after the issue.", "Give --name or --issue, not both.");
  const loop = await openLoop();
  const workshop = (await workerFor(loop, invocation)).benchFor({ role: "implement" });
  const adopted = await adoptWorkspace(loop, workshop, argument, {
    ...terminalControls(),
    cwd: process.cwd(),
    name,
    issue: reference === undefined ? undefined : parseReference(loop, reference),
  });
  const { path, copied, displaced, skipped, issue } = adopted;
  const lines = [
    copied ? `Copied ${argument} into ${path}. The original is unchanged.` : `${path} is now a workspace.`,
    skipped.length > 0 && `Repositories inside it were not copied: ${skipped.join(", ")}`,
    displaced && `What was there is saved as ${displaced}`,
    issue &&
      `The next agent on #${issue} goes on from it. Once that work is under way, \`repo-ai workspace hand-back ${issue}\` publishes it as it is.`,
  ];
  return { json: adopted, text: lines.filter(Boolean).join("\n") };
};

function expiryOf(invocation: Invocation): number | undefined {
  const span = textOption(invocation, "temp");
  if (span === undefined) return undefined;
  const expiresAt = parseUntil(span, Date.now());
  if (expiresAt !== undefined && expiresAt > Date.now()) return expiresAt;
  throw usageError(`"${span}" is not a time in the future.`, UNTIL_FORMS);
}
