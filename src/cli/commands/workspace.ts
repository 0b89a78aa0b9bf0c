import { openLoop } from "../../loop/open-loop.ts";
import { openWorker } from "../../loop/open-worker.ts";
import type { Handler } from "../command.ts";

export const addCommand: Handler = async ({ argument = "", options }) => {
  const worker = await openWorker(await openLoop(), { sandbox: options.sandbox !== false });
  const added = await worker.addWorkspace(argument);
  return { json: added, text: added.path };
};
