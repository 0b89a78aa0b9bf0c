import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../../core/time.ts";
import { openProject } from "../../../loop/project.ts";
import { lastKnownLedger, openLocalGit, requireWorkspace } from "../../../loop/workspaces/find.ts";
import {
  pointOutUnused,
  type Removed,
  type Survey,
  surveyRemoved,
  surveyWorkspace,
  surveyWorkspaces,
} from "../../../loop/workspaces/survey.ts";
import type { Handler, Output } from "../../command.ts";
import { interruptSignal } from "../../interrupt.ts";
import { printOutput } from "../../print.ts";
import { parseTarget } from "../../resolve-workspace.ts";
import { renderStamp, renderTable } from "../../view/figures.ts";
import { renderSurvey, renderSurveys, renderUnused } from "../../view/workspaces.ts";

export const lsCommand: Handler = async ({ options }) => {
  const git = openLocalGit(await openProject());
  if (options.removed) return showRemoved(await surveyRemoved(git));
  const workspaces = await surveyWorkspaces(git);
  const unused = await pointOutUnused(git, workspaces);
  return {
    json: { workspaces, unused },
    text: [renderSurveys(workspaces, Date.now()), ...unused.map(renderUnused)].join("\n"),
  };
};

export const statusCommand: Handler = async ({ argument, options, json }) => {
  const project = await openProject();
  const git = openLocalGit(project);
  const target = parseTarget(project, argument);
  const read = async () =>
    surveyWorkspace(git, await requireWorkspace(git, target), await lastKnownLedger(git));
  const show = async (survey: Survey): Promise<Output> => {
    const unused = await pointOutUnused(git, [survey]);
    return {
      json: { ...survey, unused: unused.length > 0 },
      text: [renderSurvey(survey, Date.now()), ...unused.map(renderUnused)].join("\n"),
    };
  };
  if (!options.follow) return show(await read());

  const signal = interruptSignal();
  for (let shown = ""; !signal.aborted; ) {
    const began = performance.now();
    const survey = await read();
    const { agent, uncommitted, unpushed, ports } = survey;
    const gist = JSON.stringify([agent.state, agent.detail, uncommitted, unpushed, ports]);
    if (gist !== shown && !signal.aborted) printOutput(await show(survey), json);
    shown = gist;
    // Measuring a large workspace is slow, and must not take the disk from its agent.
    await sleep(Math.max(SECOND, 4 * (performance.now() - began)), undefined, { signal }).catch(() => {});
  }
  return { text: "" };
};

function showRemoved(removed: Removed[]): Output {
  const rows = removed.map((one) => [
    one.name,
    renderStamp(one.removedAt),
    renderStamp(one.keptUntil),
    one.snapshot,
  ]);
  const table = renderTable([["WORKSPACE", "REMOVED", "KEPT UNTIL", "SNAPSHOT"], ...rows]);
  return {
    json: { removed },
    text:
      removed.length > 0
        ? `${table}\n\`repo-ai workspace restore <workspace>\` brings one back.`
        : "No removed workspace is kept.",
  };
}
