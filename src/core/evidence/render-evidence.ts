import { defuse } from "../defuse.ts";
import type { Sha } from "../model/basics.ts";
import type { CheckRecord, Evidence, Gallery } from "../model/evidence.ts";
import type { Job } from "../model/ledger.ts";
import { oneLine } from "../text.ts";

const STATES: Record<CheckRecord["state"], string> = {
  passed: "passed",
  excused: "**failed**, as it does on the base",
  skipped: "not run: no changed file matches its paths",
};

/** A pull request's status, followed by what the loop itself saw, and of which commit. */
export function withEvidence(
  status: string,
  { evidence, change }: Pick<Job, "evidence" | "change">,
  repositoryUrl: string,
): string {
  return evidence ? `${status}\n\n${renderEvidence(evidence, change?.head, repositoryUrl)}` : status;
}

function renderEvidence(
  { commit, checks = [], gallery, notes = [] }: Evidence,
  head: Sha | undefined,
  repositoryUrl: string,
): string {
  return [
    `#### Evidence for ${commit}`,
    head && head !== commit && `The branch has moved on to ${head}. Nothing below was run on that commit.`,
    checks.map(renderCheck).join("\n"),
    gallery && renderGallery(gallery, repositoryUrl),
    notes.map((note) => `- Not captured: ${code(note)}`).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function renderCheck({ name, state, fixed }: CheckRecord): string {
  return `- ${code(name)} ${STATES[state]}${fixed ? ", after its fixer ran" : ""}`;
}

function renderGallery({ commit, pictures }: Gallery, repositoryUrl: string): string {
  const image = (side: string, file: string | undefined) =>
    file ? `![${side}](${repositoryUrl}/blob/${commit}/${encodeURIComponent(file)}?raw=true)` : "none";
  const rows = pictures.map(
    ({ caption, before, after }) =>
      `| ${code(caption)} | ${image("before", before)} | ${image("after", after)} |`,
  );
  return ["| View | Before | After |", "|---|---|---|", ...rows].join("\n");
}

/** A code span that `text` can neither close nor split into table cells. */
function code(text: string): string {
  return `\`${defuse(oneLine(text)).replaceAll("`", "'").replaceAll("|", "¦")}\``;
}
