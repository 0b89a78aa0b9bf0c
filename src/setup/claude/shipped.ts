import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { packagePath } from "../../agents/package-root.ts";
import { LoopError } from "../../core/errors.ts";
import { shellWord } from "../../core/shell-word.ts";
import { LAUNCHER } from "./places.ts";

export const SKILLS = ["ai-loop", "ai-issue", "ai-loop-status", "ai-loop-stop"];
export const WORKFLOW = "ai-loop-turns";

/** The skills are written for the plugin, where Claude Code fills this in. */
const PLUGIN_SKILLS = /\$\{CLAUDE_PLUGIN_ROOT\}\/skills/g;

/** The folder's name goes between double quotes in a shell, into YAML, and into permission rules. */
const UNQUOTABLE = /["$`\\*\n]|: | #/;

/** A place that our skills are loaded from. */
export interface Source {
  skillsFolder: string;
  isPlugin: boolean;
}

export function renderSkill(name: string, { skillsFolder, isPlugin }: Source): string {
  if (UNQUOTABLE.test(skillsFolder)) {
    throw new LoopError("usage", `Skills cannot name the folder ${skillsFolder} safely.`, {
      hint: 'Choose a folder without ", $, `, \\, *, ": " or " #" in its path.',
      usage: true,
    });
  }
  const text = readShipped("skills", name, "SKILL.md").replace(PLUGIN_SKILLS, () => skillsFolder);
  return isPlugin ? text : text.replaceAll(`repo-ai:${WORKFLOW}`, WORKFLOW);
}

/** What the skills ask for in their front matter, which is thus the one list of what they call. */
export function allowedTools(source: Source): string[] {
  return SKILLS.flatMap((name): string[] => {
    const [, frontMatter = ""] = renderSkill(name, source).split(/^---$/m);
    return parse(frontMatter)["allowed-tools"];
  });
}

export function renderCommand({ skillsFolder }: Source): string {
  return `sh "${join(skillsFolder, LAUNCHER)}"`;
}

export function renderLauncher(): string {
  return `#!/bin/sh
# Runs the copy of repo-ai that installed these skills.
program=${shellWord(packagePath("dist", "repo-ai.js"))}
node=${shellWord(process.execPath)}

if [ ! -f "$program" ]; then
  echo "$program is gone. Install repo-ai again, and run: repo-ai fix claude-skills" >&2
  exit 1
fi
[ -x "$node" ] || node=node
exec "$node" "$program" "$@"
`;
}

export function readShipped(...parts: string[]): string {
  try {
    return readFileSync(packagePath(...parts), "utf8");
  } catch (cause) {
    throw new LoopError("package-incomplete", `${packagePath(...parts)} cannot be read.`, {
      hint: "Install repo-ai again.",
      cause,
    });
  }
}
