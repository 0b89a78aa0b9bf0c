import { join } from "node:path";
import { stepsOf } from "../../core/check-plan.ts";
import { readText } from "../../git/files.ts";
import { type Check, pass, warning } from "../check.ts";
import { planJsonEdits } from "../files/json-file.ts";
import type { Fix } from "../fix.ts";
import { readConfigFile } from "./config.ts";
import { inferCommands } from "./stack.ts";

const BY_HAND = 'Set "checkCommand" in .repo-ai.json to what runs your tests, or describe that in AGENTS.md.';

export const guidanceCheck: Check = {
  id: "guidance",
  about: "Agents learn how to check their work from the check plan, CLAUDE.md or AGENTS.md.",
  needsNetwork: false,
  async run(site) {
    const { root } = (await site.project()).checkout;
    if (stepsOf(await site.config()).length > 0) return [pass("The check plan runs before every push.")];
    for (const file of ["CLAUDE.md", "AGENTS.md"])
      if (await readText(join(root, file)).catch(() => "")) return [pass(`Agents are given ${file}.`)];
    const commands = (await inferCommands(root)).checks.map(({ run }) => `\`${run}\``).join(", ");
    return [
      warning(
        "Nothing tells agents how to check their work: there is no `checkCommand`, CLAUDE.md or AGENTS.md.",
        commands ? `Run \`repo-ai fix commands\` to use ${commands}.` : BY_HAND,
      ),
    ];
  },
};

export const commandsFix: Fix = {
  name: "commands",
  async plan(site) {
    const { checkout } = await site.project();
    const [file, inferred] = await Promise.all([readConfigFile(checkout), inferCommands(checkout.root)]);
    const { installCommand, checks } = inferred;
    const isSet = "checkCommand" in file.value || "checks" in file.value;
    // One step says no more than its command does.
    const plan = checks.length > 1 || checks[0]?.fix ? { checks } : { checkCommand: checks[0]?.run };
    const edits = Object.entries({ installCommand, ...(!isSet && plan) }).flatMap(([key, command]) =>
      command && !(key in file.value) ? { path: [key], set: command } : [],
    );
    const unknown = checks.length === 0 && !isSet;
    return {
      steps: await planJsonEdits(file, edits),
      notes: unknown ? [`No check command could be inferred. ${BY_HAND}`] : [],
    };
  },
};
