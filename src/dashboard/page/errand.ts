import type { ItemView } from "../wire.ts";

/** What a person has to do on GitHub, and where. `/ai approve` counts on the issue, even once it has a pull request. */
export function errandOf({ number, need }: Pick<ItemView, "number" | "need">): {
  label: string;
  url?: string;
} {
  const { command = [], url } = need ?? {};
  const issue = url?.replace(/\/pull\/\d+$/, `/issues/${number}`);
  if (command.includes("/ai approve")) return { label: "Approve", url: issue };
  if (command[1] === "edit") return { label: "Edit", url: issue };
  if (command[2] === "review") return { label: "Review", url: `${url}/files` };
  return { label: "Open", url };
}
