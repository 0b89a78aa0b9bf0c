import { dirname, join, sep } from "node:path";
import { shellWord } from "../../core/shell-word.ts";
import { type Check, note, type Observation, pass, warning } from "../check.ts";
import type { Fix } from "../fix.ts";
import type { Site } from "../site.ts";
import { type Copy, planCopies, readCopy } from "./copies.ts";
import { chosenSkillsFolder, findInstalledSkills, findRoot, LAUNCHER, userSkillsFolder } from "./places.ts";
import { readOurPlugins } from "./plugins.ts";
import { readShipped, renderLauncher, renderSkill, SKILLS, WORKFLOW } from "./shipped.ts";
import type { Standing } from "./stamp.ts";

export const skillsFix: Fix = {
  name: "claude-skills",
  async plan(site, { forceSkills }) {
    const copies = await readCopies(site, chosenSkillsFolder(site));
    return planCopies(copies, { force: forceSkills === true, remedy: "--force-skills replaces it." });
  },
};

export const skillsCheck: Check = {
  id: "claude-skills",
  about: "/ai-loop, the other skills and their Workflow script are installed, and call this copy of repo-ai.",
  needsNetwork: false,
  optional: true,
  async run(site) {
    const folders = await findInstalledSkills(site);
    if (folders.length > 0) return (await Promise.all(folders.map((folder) => judge(site, folder)))).flat();
    if ((await readOurPlugins(site)).length > 0) return [pass("The skills come from the plugin.")];
    return [
      note("The Claude Code skills are not installed.", "For /ai-loop, run: repo-ai fix claude-skills"),
    ];
  },
};

async function readCopies(site: Site, skillsFolder: string): Promise<Copy[]> {
  const root = await findRoot(site);
  const isProjects = root && skillsFolder.startsWith(root + sep) && skillsFolder !== userSkillsFolder(site);
  const read = (path: string, text: string) => readCopy(path, text, isProjects ? root : undefined);
  const source = { skillsFolder, isPlugin: false };
  const files: [string, string][] = [
    ...SKILLS.map((name): [string, string] => [
      join(skillsFolder, name, "SKILL.md"),
      renderSkill(name, source),
    ]),
    [join(skillsFolder, LAUNCHER), renderLauncher()],
    [join(dirname(skillsFolder), "workflows", `${WORKFLOW}.js`), readShipped("workflows", `${WORKFLOW}.js`)],
  ];
  return Promise.all(files.map(([path, text]) => read(path, text)));
}

async function judge(site: Site, folder: string): Promise<Observation[]> {
  const copies = await readCopies(site, folder);
  const fix = `repo-ai fix claude-skills${folder === userSkillsFolder(site) ? "" : ` --skills-dir ${shellWord(folder)}`}`;
  const verdicts: [Standing, (names: string) => Observation][] = [
    ["missing", (names) => warning(`Missing: ${names}.`, `Run: ${fix}`)],
    ["outdated", (names) => warning(`From an older or another copy of repo-ai: ${names}.`, `Run: ${fix}`)],
    ["modified", (names) => note(`Modified: ${names}.`, `To drop the changes, run: ${fix} --force-skills`)],
    ["newer", (names) => note(`From a newer repo-ai: ${names}.`, "Update this copy of repo-ai.")],
  ];
  const found = verdicts.flatMap(([standing, say]) => {
    const names = copies.filter((copy) => copy.standing === standing).map(({ file }) => file.name);
    return names.length > 0 ? [say(names.join(", "))] : [];
  });
  return found.length > 0
    ? found
    : [pass(`The skills in ${folder} and their Workflow script are up to date.`)];
}
