import { openLoop } from "../../loop/open-loop.ts";
import { addOnDefaultBranch } from "../../loop/workspaces/add.ts";
import type { Handler } from "../command.ts";

export const addCommand: Handler = async ({ argument = "", options }) => {
  const added = await addOnDefaultBranch(await openLoop(), argument, { sandbox: options.sandbox !== false });
  return { json: added, text: added.path };
};
