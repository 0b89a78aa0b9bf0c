import { packagePath } from "../../agents/package-root.ts";
import { CERTIFICATE_VARIABLES } from "../../agents/policy/environment.ts";
import { REGISTRY_VARIABLES } from "../../agents/policy/registries.ts";
import { shellWord } from "../../core/shell-word.ts";

/** What a service runs. */
export interface Launch {
  /** The command and its flags. */
  args: string[];
  cwd: string;
  variables: Record<string, string>;
}

const MACHINE =
  /^(PATH|LANG|LC_\w+|TZ|XDG_[A-Z]+_HOME|(HTTPS?|NO)_PROXY|(https?|no)_proxy|NODE_USE_ENV_PROXY|GIT_CONFIG_GLOBAL|GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL))$/;
const TOOLCHAIN = /^((JAVA|CARGO|RUSTUP|ANDROID)_HOME|DOTNET_ROOT|GOROOT)$/;
const MODEL =
  /^((ANTHROPIC|OPENAI|OPENROUTER|GEMINI|GOOGLE_GEMINI)_\w+|CODEX_API_KEY|CLAUDE_CODE_(OAUTH_TOKEN|USE_\w+))$/;
const OWN = /^(REDIS_URL(_FILE)?|REPO_AI_\w+)$/;
/** A worker has no business with GitHub, the page or webhooks. */
const SCHEDULER =
  /^(GH_\w+|GITHUB_((ENTERPRISE_)?TOKEN|APP_\w+|(API|SERVER)_URL)|REPO_AI_(DASHBOARD|WEBHOOK)_\w+)$/;

/** A service has no shell profile, so it keeps what the command would have read from `env`, and what is `named`. */
export function keptVariables(command: string, env: NodeJS.ProcessEnv, named: string[]): Launch["variables"] {
  const listed = [...named, ...CERTIFICATE_VARIABLES, ...REGISTRY_VARIABLES];
  const isKept = (name: string) =>
    SCHEDULER.test(name)
      ? command !== "worker"
      : listed.includes(name) || [MACHINE, TOOLCHAIN, MODEL, OWN].some((kind) => kind.test(name));
  return Object.fromEntries(
    Object.entries(env)
      .flatMap(([name, value]) => (value && /^[a-z_]\w*$/i.test(name) && isKept(name) ? [[name, value]] : []))
      .sort(),
  );
}

/** Secrets go in this script, because a service manager shows a unit's variables to whoever asks. */
export function renderLauncher({ args, cwd, variables }: Launch): string {
  const exports = Object.entries(variables).map(([name, value]) => `export ${name}=${shellWord(value)}`);
  return `# Written by "repo-ai service install". It may hold secrets. Edits apply from the next start.
${exports.join("\n")}

cd ${shellWord(cwd)} || exit 2
set -- ${[process.execPath, packagePath("dist", "repo-ai.js"), ...args].map(shellWord).join(" ")}
for file in "$1" "$2"; do
  [ -f "$file" ] || { echo "$file is gone. Run repo-ai service install again." >&2; exit 2; }
done
exec "$@"
`;
}
