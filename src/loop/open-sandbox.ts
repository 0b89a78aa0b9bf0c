import { resolve } from "node:path";
import { openSandbox, type Sandbox } from "../agents/sandbox.ts";
import type { Project } from "./project.ts";

/** A project's sandbox, which hides the App's key wherever it lies. */
export function openProjectSandbox(
  { config, env, guest }: Pick<Project, "config" | "env"> & { guest?: boolean },
  enabled: boolean,
): Sandbox {
  const keyFile = env.GITHUB_APP_PRIVATE_KEY_FILE;
  return openSandbox({ enabled, config, env, guest, hiddenFiles: keyFile ? [resolve(keyFile)] : [] });
}
