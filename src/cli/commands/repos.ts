import { delist, enlist, withTokenFile } from "../../loop/hub/enlist.ts";
import { findFolders } from "../../loop/hub/folders.ts";
import { type Listed, readList } from "../../loop/hub/repository-list.ts";
import type { Handler, Invocation } from "../command.ts";
import { textOption, usageError } from "../input.ts";

export const addRepositoryCommand: Handler = async (invocation) => {
  const { trust, distrust } = invocation.options;
  if (trust && distrust)
    throw usageError("--trust and --distrust contradict each other.", "Give one of them.");
  const trusted = trust || distrust ? !distrust : undefined;
  const added = await enlist(registryOf(invocation), invocation.argument ?? "", trusted);
  return { json: added, text: `${renderListed(added)} is on the dashboard's list.` };
};

export const listRepositoriesCommand: Handler = async (invocation) => {
  const list = readList(registryOf(invocation).dataDir);
  return {
    json: { repositories: list.map(({ name, trusted = false }) => ({ name, trusted })) },
    text:
      list.map(renderListed).join("\n") || "No repository is listed. Add one: repo-ai repos add OWNER/NAME",
  };
};

export const removeRepositoryCommand: Handler = async (invocation) => {
  const { name, removed } = await delist(registryOf(invocation), invocation.argument ?? "");
  return {
    json: { name, removed },
    text: removed
      ? `Removed ${name}. Its clone and its work stay, for when it is added again.`
      : `${name} was not listed.`,
  };
};

function registryOf(invocation: Invocation) {
  const env = withTokenFile(process.env);
  return { env, dataDir: findFolders({ data: textOption(invocation, "data") }, env).dataDir };
}

function renderListed({ name, trusted }: Listed): string {
  return trusted ? `${name} (trusted)` : name;
}
