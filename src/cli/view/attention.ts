import type { Need } from "../../core/seeing/attention.ts";
import { shellWord } from "../../core/shell-word.ts";
import { oneLine } from "../../core/text.ts";
import { MINUTE, renderMinutes } from "../../core/time.ts";
import { renderName, shorten } from "./board.ts";

const MOST_EVIDENCE = 8;
const WIDEST_EVIDENCE = 400;

export function renderNeeds(needs: Need[], warnings: string[], now: number): string {
  const parts = [...needs.map((need) => renderNeed(need, now)), ...warnings];
  return parts.join("\n\n") || "Nothing waits on a person.";
}

function renderNeed(need: Need, now: number): string {
  const { title, cause, since, evidence, url, next, command } = need;
  const waited = since === undefined ? "" : ` (for ${renderMinutes((now - since) / MINUTE)})`;
  return [
    `${renderName(need)} ${oneLine(title)}`,
    `  ${cause}${waited}`,
    ...evidence.slice(0, MOST_EVIDENCE).map((line) => `  - ${shorten(line, WIDEST_EVIDENCE)}`),
    ...(evidence.length > MOST_EVIDENCE ? [`  … and ${evidence.length - MOST_EVIDENCE} more`] : []),
    `  ${url}`,
    `  ${next}`,
    `  $ ${command.map(shellWord).join(" ")}`,
  ].join("\n");
}
