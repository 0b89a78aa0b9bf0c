import { LoopError } from "../../core/errors.ts";
import type { Config } from "../../core/model/config.ts";
import { settingFor } from "../../core/routes/catalogue.ts";
import { pathFolders } from "../find-program.ts";
import { gitHubServer } from "./network.ts";
import { REGISTRY_VARIABLES, withoutCredentials } from "./registries.ts";
import type { Run } from "./run.ts";
import { homeFolder, tmpFolder } from "./scratch.ts";
import { toolchainVariables } from "./toolchains.ts";

export const CERTIFICATE_VARIABLES = [
  "NODE_EXTRA_CA_CERTS",
  "SSL_CERT_FILE",
  "SSL_CERT_DIR",
  "REQUESTS_CA_BUNDLE",
  "CURL_CA_BUNDLE",
];

const HARMLESS =
  /^(LANG|LANGUAGE|LC_\w+|TZ|TERM|COLORTERM|NO_COLOR|CI|USER|LOGNAME|\w+ENV_VERSION|RUSTUP_TOOLCHAIN)$/;
const GITHUB_CREDENTIAL_NAME =
  /^((GH|GITHUB)_(ENTERPRISE_)?TOKEN|(GH|GITHUB|REPO_AI)_APP_\w+|ACTIONS_(RUNTIME|ID_TOKEN_REQUEST)_TOKEN)$/;
const LOOP_SECRET = /^(REPO_AI_(WORKER_SECRET|DASHBOARD_TOKEN)|REDIS_URL)(_FILE)?$/;
const GITHUB_TOKEN_SHAPE = /\b(gh[pousr]|github_pat)_\w{20}/;

/** The loop runs no hook, and without the sandbox these tools would change the user's git config. */
const NO_HOOKS = { HUSKY: "0", LEFTHOOK: "0", SKIP_INSTALL_SIMPLE_GIT_HOOKS: "1" };

export function confinedEnvironment(run: Run): NodeJS.ProcessEnv {
  const { env, privileged } = run;
  const mirrors = pick(env, (name) => REGISTRY_VARIABLES.includes(name));
  return {
    ...pick(env, (name) => HARMLESS.test(name) || CERTIFICATE_VARIABLES.includes(name)),
    ...Object.fromEntries(
      Object.entries(mirrors).map(([name, url = ""]) => [name, privileged ? url : withoutCredentials(url)]),
    ),
    ...toolchainVariables(env),
    PATH: pathFolders(env).join(":"),
    HOME: homeFolder(run),
    TMPDIR: tmpFolder(run),
    // `git status` would otherwise try to refresh the read-only index.
    GIT_OPTIONAL_LOCKS: "0",
    // Node's fetch ignores the sandbox's proxy without it.
    NODE_USE_ENV_PROXY: "1",
    ...(run.target === "install" && NO_HOOKS),
    ...passedVariables(run),
  };
}

export function inheritedEnvironment(run: Run): NodeJS.ProcessEnv {
  return {
    ...pick(run.env, (name) => !isGitHubCredential(name, run.env) && !LOOP_SECRET.test(name)),
    ...(run.target === "install" && NO_HOOKS),
    ...passedVariables(run),
  };
}

/** Throws unless `env` in the config keeps GitHub credentials from agents and from the code they write. */
export function verifyPassedVariables(config: Config, env: NodeJS.ProcessEnv): void {
  for (const [target, names] of Object.entries(config.env)) {
    const name = target !== "install" && names.find((name) => isGitHubCredential(name, env));
    if (!name) continue;
    throw new LoopError("credential-refused", `env.${target} names ${name}, which is a GitHub credential.`, {
      hint: "Remove it from .repo-ai.json. Only env.install may name one, for private dependencies.",
      usage: true,
    });
  }
}

function passedVariables({ config, env, target, privileged }: Run): NodeJS.ProcessEnv {
  if (target === "install" && !privileged) return {};
  const passed = pick(env, (name) => settingFor(config.env, target)?.includes(name) ?? false);
  const token = ["GH_TOKEN", "GITHUB_TOKEN"].find((name) => passed[name]);
  return token ? { ...passed, ...gitCredentials(token, gitHubServer(env)) } : passed;
}

/** A helper answers with the token, so that no URL in a lock file or a cached clone comes to hold it. */
function gitCredentials(tokenName: string, server: string): NodeJS.ProcessEnv {
  const { host } = new URL(server);
  return {
    GIT_CONFIG_COUNT: "3",
    GIT_CONFIG_KEY_0: `credential.${server}.helper`,
    GIT_CONFIG_VALUE_0: `!f() { echo username=x-access-token; echo "password=$${tokenName}"; }; f`,
    GIT_CONFIG_KEY_1: `url.${server}/.insteadOf`,
    GIT_CONFIG_VALUE_1: `ssh://git@${host}/`,
    GIT_CONFIG_KEY_2: `url.${server}/.insteadOf`,
    GIT_CONFIG_VALUE_2: `git@${host}:`,
  };
}

/** By name, by shape, or as a copy of the loop's own token under another name. */
function isGitHubCredential(name: string, env: NodeJS.ProcessEnv): boolean {
  const value = env[name] ?? "";
  const isCopy = value !== "" && (value === env.GH_TOKEN || value === env.GITHUB_TOKEN);
  return GITHUB_CREDENTIAL_NAME.test(name) || GITHUB_TOKEN_SHAPE.test(value) || isCopy;
}

function pick(env: NodeJS.ProcessEnv, wanted: (name: string) => boolean): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => wanted(name)));
}
