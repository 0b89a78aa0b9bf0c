import { readFile } from "node:fs/promises";
import { packagePath } from "../agents/package-root.ts";

/** A file that the build put beside the program. */
export function readBuilt(name: string): Promise<string> {
  return readFile(packagePath("dist", name), "utf8");
}
