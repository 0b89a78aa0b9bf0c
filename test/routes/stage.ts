import { readFileSync } from "node:fs";

/** The files that docs/routes.md tells a user to write, by path. */
export function documentedFiles() {
  const doc = readFileSync(new URL("../../docs/routes.md", import.meta.url), "utf8");
  const blocks = doc.matchAll(/^`(\.repo-ai\/\S+)`\n\n```\w+\n(.*?)^```$/gms);
  return Object.fromEntries([...blocks].map(([, path, text]) => [path, text]));
}

export const report = (summary, more = {}) => ({ outcome: "done", summary, ...more });
