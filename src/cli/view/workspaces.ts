import type { Millis } from "../../core/model/basics.ts";
import { cut, oneLine, plural } from "../../core/text.ts";
import { MINUTE, renderMinutes } from "../../core/time.ts";
import { renderUnpublished } from "../../core/workspaces/state.ts";
import type { Stopped } from "../../loop/workspaces/stop.ts";
import type { Survey } from "../../loop/workspaces/survey.ts";
import { renderStamp, renderTable } from "./figures.ts";

const FILES_SHOWN = 20;
const LONGEST_DETAIL = 300;

export function renderSurveys(surveys: Survey[], now: Millis): string {
  if (surveys.length === 0) return "This machine has no workspaces.";
  return renderTable([
    ["WORKSPACE", "AGENT", "UNCOMMITTED", "UNPUSHED", "DISK", "PORTS", "NOTE"],
    ...surveys.map((survey) => [
      survey.name,
      renderAgent(survey, now),
      ...[survey.uncommitted.length, survey.unpushed].map((count) => (survey.problem ? "?" : String(count))),
      renderBytes(survey.bytes),
      [...new Set(survey.ports.map(({ port }) => port))].join(",") || "-",
      cut(oneLine(survey.problem ?? survey.agent.detail ?? renderLife(survey, now) ?? ""), 80),
    ]),
  ]);
}

export function renderSurvey(survey: Survey, now: Millis): string {
  const { name, path, issue, pull, branch, agent, uncommitted, unpushed, ports, problem } = survey;
  const more = uncommitted.length - FILES_SHOWN;
  const rows = {
    Folder: path,
    Issue: issue && `#${issue}${pull && pull !== issue ? `, pull request #${pull}` : ""}`,
    Branch: branch,
    Agent: [renderAgent(survey, now), agent.detail && cut(oneLine(agent.detail), LONGEST_DETAIL)]
      .filter(Boolean)
      .join(": "),
    Life: renderLife(survey, now),
    Disk: renderBytes(survey.bytes),
    Ports: ports.map(renderPort).join(", ") || "none",
    Problem: problem && oneLine(problem),
    Unpushed: !problem && plural(unpushed, "commit"),
    Uncommitted: !problem && plural(uncommitted.length, "file"),
  };
  return [
    name,
    renderTable(Object.entries(rows).flatMap(([label, value]) => (value ? [[label, value]] : []))),
    ...uncommitted.slice(0, FILES_SHOWN).map((file) => `  ${oneLine(file)}`),
    ...(more > 0 ? [`  and ${more} more`] : []),
  ].join("\n");
}

export function renderUnused(name: string): string {
  return `${name} has not been used for a day. It stays until you run \`repo-ai workspace rm ${name}\`.`;
}

export function renderStopped({ interrupted, held, snapshot, left }: Stopped): string {
  const stays = [
    `${left.path} (${renderBytes(left.bytes)}), with ${renderUnpublished(left) ?? "nothing unpublished"}`,
    "the agent's conversation",
    ...left.processes.map(({ pid, command }) => {
      const ports = left.ports.filter((one) => one.pid === pid).map(({ port }) => port);
      return `${oneLine(command)} (process ${pid}), which still runs${ports.length > 0 ? ` on port ${ports.join(", ")}` : ""}`;
    }),
    ...(held === undefined ? [] : [`a hold on #${held}`]),
  ];
  return [
    `Stopped ${interrupted ? "the agent in " : ""}${left.name}. Snapshot: ${snapshot}`,
    "What stays behind:",
    ...stays.map((line) => `- ${line}`),
    `\`repo-ai workspace start ${held ?? left.name}\` resumes it.`,
  ].join("\n");
}

function renderAgent({ agent: { state, since } }: Survey, now: Millis): string {
  return `${state.replace("-", " ")} for ${renderMinutes((now - since) / MINUTE)}`;
}

function renderLife({ permanent, expiresAt }: Survey, now: Millis): string | undefined {
  if (expiresAt === undefined) return permanent ? "permanent" : undefined;
  return `${expiresAt > now ? "expires" : "expired"} ${renderStamp(expiresAt)}`;
}

function renderPort({ port, command, sandboxed }: Survey["ports"][number]): string {
  return `${port} (${oneLine(command)}${sandboxed ? ", inside the sandbox" : ""})`;
}

function renderBytes(bytes: number): string {
  if (bytes < 1e6) return `${Math.round(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
