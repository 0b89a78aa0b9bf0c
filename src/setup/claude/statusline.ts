import { join, resolve } from "node:path";
import { isFile } from "../../agents/find-program.ts";
import { shellWord } from "../../core/shell-word.ts";
import { readText } from "../../git/files.ts";
import { type Check, note, pass, warning } from "../check.ts";
import { planJsonEdits } from "../files/json-file.ts";
import type { Fix } from "../fix.ts";
import type { Site } from "../site.ts";
import { type Copy, planCopies, readCopy } from "./copies.ts";
import { configFolder } from "./places.ts";
import { readSettings, readUserSettings, valuesAt } from "./settings.ts";
import { readShipped } from "./shipped.ts";

const SCRIPT = "repo-ai-statusline.sh";

/** Claude Code otherwise redraws only when the conversation moves, and the loop moves without it. */
const REFRESH_SECONDS = 5;

export const statuslineFix: Fix = {
  name: "statusline",
  async plan(site) {
    const script = await readScript(site);
    const { steps, notes } = await planCopies([script], {
      force: false,
      remedy: "Delete it to have it replaced.",
    });
    const command = `sh ${shellWord(script.file.path)}`;
    switch (await readOwner(site)) {
      case "nobody": {
        const set = { type: "command", command, refreshInterval: REFRESH_SECONDS };
        steps.push(...(await planJsonEdits(await readUserSettings(site), [{ path: ["statusLine"], set }])));
        break;
      }
      case "user":
        notes.push(
          `Your own statusline was left as it is. To show the loop in it, add this line:\n${command} .`,
        );
        break;
    }
    return { steps, notes };
  },
};

export const statuslineCheck: Check = {
  id: "claude-statusline",
  about: "Claude Code's statusline shows the loop, with an up-to-date script.",
  needsNetwork: false,
  optional: true,
  async run(site) {
    const hint = "Run: repo-ai fix statusline";
    const owner = await readOwner(site);
    if (owner === "nobody") return [note("Claude Code's statusline does not show the loop.", hint)];
    if (owner === "user")
      return [note("Your own statusline does not show the loop.", `${hint}, for the line to add.`)];
    const { file, standing } = await readScript(site);
    if (standing === "missing" || standing === "outdated")
      return [warning(`${file.name} is ${standing}.`, hint)];
    return [pass("Claude Code's statusline shows the loop.")];
  },
};

function readScript(site: Site): Promise<Copy> {
  return readCopy(join(configFolder(site), SCRIPT), readShipped("skills", "ai-loop-status", "statusline.sh"));
}

/** It is `ours` also when the user's own command, or a script that it names, calls our script. */
async function readOwner(site: Site): Promise<"nobody" | "user" | "ours"> {
  const settings = await readSettings(site);
  if (valuesAt(settings, "statusLine").length === 0) return "nobody";
  const command = String(valuesAt(settings, "statusLine", "command")[0]);
  const scripts = command
    .split(/[\s"']+/)
    .filter((word) => word.endsWith(".sh") || word.includes(".claude/"))
    .map((word) =>
      resolve(
        site.cwd,
        word.replace(/^(~|\$HOME|\$\{HOME\})(?=\/)/, () => site.home),
      ),
    )
    .filter((path) => isFile(path));
  const texts = [command, ...(await Promise.all(scripts.map(readText)))];
  return texts.some((text) => text?.includes(SCRIPT)) ? "ours" : "user";
}
