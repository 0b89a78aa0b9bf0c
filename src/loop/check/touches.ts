import { matchGlobs } from "../../git/inspect.ts";

/** Whether any of the paths is matched by globs, of which those that start with `!` exclude. */
export function touchedBy(paths: string[]): (globs: string[]) => boolean {
  return (globs) => {
    const wanted = globs.filter((glob) => !glob.startsWith("!"));
    const included = matchGlobs(wanted.length > 0 ? wanted : ["**"]);
    const excluded = matchGlobs(globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
    return paths.some((path) => included(path) && !excluded(path));
  };
}
