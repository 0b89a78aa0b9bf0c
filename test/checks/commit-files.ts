import { writeFiles } from "../world/agents.ts";

/** Puts files on the default branch, here and on GitHub. */
export async function commitFiles(world, files) {
  writeFiles(world.root, files);
  await world.git("add", ...Object.keys(files));
  await world.git("commit", "-m", "Add the app");
  await world.git("push", world.github.cloneUrl.replace("//", `//owner:${world.env.GH_TOKEN}@`), "HEAD");
}
