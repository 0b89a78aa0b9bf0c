import type { Dossier } from "../../core/filing/dossier.ts";
import { nextStepOf } from "../../core/reasons.ts";
import { renderMoment } from "../../core/seeing/events.ts";
import { renderFinding } from "../../core/send-back.ts";
import { listSteps } from "../../core/show/steps.ts";
import { oneLine } from "../../core/text.ts";
import { renderUsage } from "../../core/usage.ts";
import { renderState } from "./board.ts";
import { renderAttempts } from "./comparison.ts";
import { renderStamp, renderTable } from "./figures.ts";
import { renderProgress } from "./rows.ts";

export function renderDossier(dossier: Dossier): string {
  const { number, title, spec, verdicts } = dossier;
  const route = dossier.status?.route;
  const sections = {
    Spec: spec.trim() === "" ? [] : spec.trim().split(/\r\n?|\n/),
    [`Route ${route?.name}`]: route ? listSteps(route) : [],
    Attempts: dossier.status?.comparison ? renderAttempts(dossier.status.comparison) : [],
    Verdicts: verdicts.flatMap(({ role, verdict, summary, findings, commit, current }) => [
      `${role}: ${verdict} at ${commit.slice(0, 7)}${current ? "" : " (an earlier head)"}  ${oneLine(summary)}`,
      ...findings.map((finding) => `  ${oneLine(renderFinding(finding))}`),
    ]),
    History: renderHistory(dossier),
  };
  const parts = Object.entries(sections)
    .filter(([, lines]) => lines.length > 0)
    .map(([heading, lines]) => [heading, ...lines].join("\n  "));
  return [[`#${number} ${oneLine(title)}`, renderFacts(dossier)].join("\n"), ...parts].join("\n\n");
}

function renderFacts(dossier: Dossier): string {
  const { column, reason, detail, status, labels, story, progress, dependsOn, pull, spend, url } = dossier;
  const facts = {
    Column: reason ? `${column}. ${renderState({ reason, detail })}` : column,
    Next: status && nextStepOf(status),
    Labels: labels.join(", "),
    Story: story && `#${story}`,
    Children: progress && renderProgress(progress),
    "Depends on": dependsOn.map(({ reference, state = "unread" }) => `${reference} (${state})`).join(", "),
    "Pull request": pull && `#${pull.number} ${pull.state}, ${pull.url}`,
    Checks: pull?.checks.map(({ name, state }) => `${name} ${state}`).join(", "),
    Cost: spend && renderUsage(spend),
    Link: url,
  };
  return renderTable(Object.entries(facts).flatMap(([name, value]) => (value ? [[`${name}:`, value]] : [])));
}

function renderHistory({ createdAt, closedAt, author, state, notes, history }: Dossier): string[] {
  const entries = [
    { at: createdAt, text: `Opened by ${author ?? "a deleted account"}` },
    ...history.map((moment) => ({ at: moment.at, text: renderMoment(moment) })),
    ...notes.map(({ at, author, body }) => ({ at, text: `${author}: ${oneLine(body)}` })),
    { at: closedAt, text: `Closed as ${state}` },
  ];
  return entries
    .flatMap(({ at, text }) => (at === undefined ? [] : { at, text }))
    .sort((a, b) => a.at - b.at)
    .map(({ at, text }) => `${renderStamp(at)}  ${text}`);
}
