import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { packagePath } from "../package-root.ts";
import type { Policy } from "../supervisor/protocol.ts";
import { gitDataPolicy } from "./git-data.ts";
import { homeOf, isHidden, isInside, realPath } from "./paths.ts";
import type { Run } from "./run.ts";
import { writableFolders } from "./scratch.ts";
import { listHostSockets, sharedFolders } from "./sockets.ts";
import { findTools } from "./tools.ts";

/** Hidden with the home folder anyway. Naming them keeps them hidden when a folder around them is opened. */
const HOME_SECRETS = [
  ".aws",
  ".azure",
  ".cargo/credentials",
  ".cargo/credentials.toml",
  ".claude/.credentials.json",
  ".codex/auth.json",
  ".config/gcloud",
  ".config/gh",
  ".config/git",
  ".docker",
  ".gemini",
  ".git-credentials",
  ".gnupg",
  ".kube",
  ".local/share/keyrings",
  ".local/share/opencode",
  ".netrc",
  ".npmrc",
  ".ssh",
];

/** These move credentials out of the home folder. */
const SECRET_PATH_VARIABLES = [
  "AWS_CONFIG_FILE",
  "AWS_SHARED_CREDENTIALS_FILE",
  "AWS_WEB_IDENTITY_TOKEN_FILE",
  "AZURE_CONFIG_DIR",
  "CARGO_HOME",
  "CLAUDE_CONFIG_DIR",
  "CLOUDSDK_CONFIG",
  "CODEX_HOME",
  "DOCKER_CONFIG",
  "GEMINI_CLI_HOME",
  "GH_CONFIG_DIR",
  "GIT_CONFIG_GLOBAL",
  "GNUPGHOME",
  "GOOGLE_APPLICATION_CREDENTIALS",
  "KUBECONFIG",
  "NETRC",
  "NPM_CONFIG_USERCONFIG",
  "npm_config_userconfig",
  "REDIS_URL_FILE",
  "REPO_AI_DASHBOARD_TOKEN_FILE",
  "REPO_AI_WORKER_SECRET_FILE",
  "RUNNER_TEMP",
  "XDG_CONFIG_HOME",
  "XDG_DATA_HOME",
  "XDG_RUNTIME_DIR",
];

interface Needs {
  /** Files that must be able to run, wherever they are. */
  programs: string[];
  readable: string[];
  hiddenFiles: string[];
}

/** Whole folders are hidden and known parts opened again, so a secret nobody thought of is hidden too. */
export function filePolicy(run: Run, needs: Needs): Omit<Policy, "domains"> {
  const { config, env, site } = run;
  const configured = (paths: string[] = []) => paths.map((path) => resolveSetting(path, run));
  const homes = [homeOf(env), homedir()].map(realPath);
  const personal = [...homes, site.checkout, dirname(site.worktree), dirname(site.scratch)];
  const shared = sharedFolders(env);
  const gitData = gitDataPolicy(run);
  const hidden = [
    ...personal,
    ...shared,
    ...homes.flatMap((home) => HOME_SECRETS.map((path) => join(home, path))),
    ...SECRET_PATH_VARIABLES.flatMap((name) => env[name]?.split(delimiter) ?? []).filter(isAbsolute),
    ...gitData.hidden,
    ...needs.hiddenFiles.map((path) => resolve(path)),
  ].filter((path) => path !== "/" && !path.startsWith("/dev/"));

  const tools = findTools(run, needs.programs, { hidden, personal, shared });
  const dotenvFiles = tools.readable
    .filter((path) => isInside(path, site.checkout) && !path.includes("/node_modules"))
    .map((folder) => join(folder, "**/.env*"));
  const allowed = configured(config.sandbox.allowRead);
  const paths = {
    hidden: unique([...hidden, ...dotenvFiles, ...configured(config.sandbox.denyRead)]),
    readable: unique([
      ...tools.readable,
      ...needs.readable,
      // For `repo-ai check`.
      packagePath("dist"),
      packagePath("package.json"),
      ...gitData.readable,
      site.scratch,
      site.worktree,
      ...allowed,
    ]),
    writable: [
      ...(run.readOnly ? [] : [site.worktree]),
      ...writableFolders(run),
      ...configured(config.sandbox.allowWrite),
    ],
  };
  const sockets = listHostSockets(env).filter(
    (socket) => !isHidden(socket, paths) && !allowed.some((path) => realPath(path) === socket),
  );
  return {
    ...paths,
    hidden: [...paths.hidden, ...sockets],
    readOnly: [site.gitDir, join(site.worktree, ".git")].filter((path) => existsSync(path)),
    masked: gitData.masked,
    standIns: [...gitData.standIns, ...tools.links.filter(({ path }) => isHidden(path, paths))],
    unixSockets: config.sandbox.unixSockets ?? true,
  };
}

function resolveSetting(path: string, { env, site }: Run): string {
  return resolve(
    site.checkout,
    path.replace(/^~(?=\/|$)/, () => homeOf(env)),
  );
}

function unique(paths: string[]): string[] {
  return [...new Set(paths)];
}
