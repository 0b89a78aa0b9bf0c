import { verifyKnown } from "../../core/check-plan.ts";
import { LoopError } from "../../core/errors.ts";
import { workspaceOf } from "../../core/job.ts";
import { jobNumbered } from "../../core/ledger/job-numbered.ts";
import type { ItemNumber, Sha } from "../../core/model/basics.ts";
import type { Preview } from "../../core/model/checks.ts";
import type { Shot } from "../../core/model/evidence.ts";
import { LOOP_IDENTITY } from "../../git/commit.ts";
import { fetchBase, findMergeBase } from "../../git/fetch.ts";
import type { Git } from "../../git/git.ts";
import { readContents } from "../../git/working-files.ts";
import { findWorktree, type Worktree } from "../../git/worktree.ts";
import type { LocalLoop } from "../open-loop.ts";
import { openProjectSandbox } from "../open-sandbox.ts";
import { openTunnel } from "../stage/tunnel.ts";
import type { Controls, Workshop } from "../task/bench.ts";
import { findTouchedPreviews } from "./capture.ts";
import { runStage } from "./run-stage.ts";
import { type Sides, visitSides } from "./visit-sides.ts";

/** An issue's work, ready to be served or captured. */
export interface Look {
  workshop: Workshop;
  sides: Sides;
  /** The named one, else those that the change touches, else all. */
  previews: Preview[];
  shots: Shot[];
}

/** The work is the workspace as it stands, or where this machine has none, its published head. */
export async function lookAtWork(
  loop: LocalLoop,
  number: ItemNumber,
  options: { sandbox: boolean; name?: string },
): Promise<Look> {
  const { git, config } = loop;
  const all = config.previews ?? [];
  if (all.length === 0)
    throw new LoopError("no-preview", "No preview is configured.", {
      hint: 'Set "previews" in .repo-ai.json.',
      usage: true,
    });
  if (options.name)
    verifyKnown(
      "preview",
      options.name,
      all.map(({ name }) => name),
    );

  const job = jobNumbered(await loop.ledger.read(), number);
  const worktree = job && (await findWorktree(git, workspaceOf(job)));
  const after = worktree ? await commitAsItStands(git, worktree) : job?.change?.head;
  if (!job || !after)
    throw new LoopError("no-work", `#${number} has neither a workspace here nor published work.`, {
      hint: `See \`repo-ai why ${number}\`.`,
    });
  const baseHead = await fetchBase(git, job.change?.base ?? "HEAD", worktree ? [] : [after]);
  const sides = { before: (await findMergeBase(git, baseHead, after)) ?? baseHead, after };

  const sandbox = openProjectSandbox(loop, options.sandbox);
  await sandbox.verify();
  const workshop = { git, config, sandbox, stateDir: git.stateDir };
  const chosen = options.name
    ? all.filter(({ name }) => name === options.name)
    : await findTouchedPreviews(workshop, sides);
  return { workshop, sides, previews: chosen.length > 0 ? chosen : all, shots: job.evidence?.shots ?? [] };
}

/** Serves a copy of the work on this machine's loopback, until the signal. */
export async function serveWork(
  { workshop, sides, previews }: Look,
  { port, onServing, ...controls }: Controls & { port?: number; onServing(url: string): void },
): Promise<void> {
  const refuse = (why: string, hint: string) =>
    new LoopError("preview-failed", `Nothing is served: ${why}.`, { hint });
  const preview = previews.find(({ start }) => start);
  if (!preview) throw refuse('the preview has no "start" command', "Name another with --preview.");
  const tunnel = await openTunnel(port).catch((error: Error) => {
    throw refuse(error.message, "Choose another --port.");
  });
  const serve = async (side: keyof Sides, worktree: Worktree) => {
    if (side === "before") return;
    let trouble = "the app ended";
    const { output } = await runStage(
      workshop,
      worktree,
      { preview, tunnelPort: tunnel.tunnelPort },
      {
        signal: controls.signal,
        onEvent(event) {
          if (event.kind === "serving") onServing(`http://127.0.0.1:${tunnel.port}`);
          if (event.kind === "trouble") trouble = event.message;
        },
      },
    );
    if (!controls.signal.aborted)
      throw refuse(trouble, output.trim() || `Correct "start" of ${preview.name}.`);
  };
  await visitSides(workshop, sides, controls, serve).finally(tunnel.close);
}

async function commitAsItStands(git: Git, worktree: Worktree): Promise<Sha> {
  const { head, tree } = await readContents(git, worktree);
  return git.run(["commit-tree", "--no-gpg-sign", "-p", head, "-m", "Preview", tree], { env: LOOP_IDENTITY });
}
