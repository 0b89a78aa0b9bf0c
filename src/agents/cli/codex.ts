import type { Cli, Heard, Setting } from "./cli.ts";

const TOKEN = "REPO_AI_RELAY_TOKEN";

/** These load code or instructions, call other services, or leave a process running. */
const FEATURES_OFF = [
  "api_key_model_discovery",
  "apps",
  "daemon_auto_start",
  "daemon_updates",
  "goals",
  "hooks",
  "image_generation",
  "model_catalog_lookup",
  "plugins",
  "shell_snapshot",
  "skill_mcp_dependency_install",
  "unbounded_connection_retries",
];

/** The parts of `codex exec --json` that are used here. */
interface CodexEvent {
  type?: string;
  thread_id?: string;
  error?: { message?: string };
  item?: { type: string; text?: string; command?: string; changes?: { path: string }[] };
}

export const codex: Cli = {
  name: "codex",
  login: "a ChatGPT plan, or anything else that `codex login` stored",
  vendorOf: () => "openai",
  configure: (setting) => ({
    env: { CODEX_HOME: setting.home, [TOKEN]: setting.relay.token },
    files: { "config.toml": renderConfig(setting) },
  }),
  headless: (_, session) => [
    ...["exec", ...(session ? ["resume", session] : [])],
    ...["--json", "--skip-git-repo-check", "--ignore-rules", "-"],
  ],
  interactive: (_, prompt) => [
    ...["resume", "--last", "--all", "--include-non-interactive", "--no-daemon"],
    ...(prompt ? ["--", prompt] : []),
  ],
  hear({ type, thread_id, error, item }: CodexEvent): Heard {
    if (type === "thread.started") return { session: thread_id };
    if (type === "turn.failed") return { error: error?.message };
    if (type === "item.started" && item?.command) return { action: item.command };
    if (type !== "item.completed") return {};
    if (item?.changes) return { action: `Edit ${item.changes.map(({ path }) => path).join(" ")}` };
    return item?.type === "agent_message" ? { text: item.text } : {};
  },
};

function renderConfig({ site, model, may, confined, instructions, input, relay }: Setting): string {
  // Its own sandbox cannot start inside the loop's, which does the same job.
  const ownSandbox = may.edit ? "workspace-write" : "read-only";
  return [
    ...(model ? [`model = ${quote(model)}`] : []),
    `developer_instructions = ${quote(instructions)}`,
    'model_provider = "relay"',
    `model_providers.relay = { name = "repo-ai", base_url = ${quote(relay.url)}, env_key = "${TOKEN}" }`,
    `shell_environment_policy.exclude = ["${TOKEN}"]`,
    // A login shell would replace PATH.
    "allow_login_shell = false",
    'approval_policy = "never"',
    `sandbox_mode = "${confined ? "danger-full-access" : ownSandbox}"`,
    "sandbox_workspace_write.network_access = true",
    // The first keeps .codex/ from being read, and the second AGENTS.md.
    `projects.${quote(site.worktree)}.trust_level = "untrusted"`,
    "project_doc_max_bytes = 0",
    "skills.include_instructions = false",
    "skills.bundled.enabled = false",
    `skills.config = [${mentionedSkills(input).map((skill) => `{ ${skill}, enabled = false }`)}]`,
    'web_search = "disabled"',
    "check_for_update_on_startup = false",
    ...["agents", "analytics", "feedback"].map((name) => `${name}.enabled = false`),
    ...FEATURES_OFF.map((name) => `features.${name} = false`),
  ].join("\n");
}

/** Even in an untrusted project, Codex loads a skill of the branch that the prompt names as `$name` or links to. */
function mentionedSkills(input: string): string[] {
  const names = [...input.matchAll(/\$([\w:-]+)/g)].flatMap(([, name = ""]) => [
    name,
    name.replace(/:+$/, ""),
  ]);
  const paths = [...input.matchAll(/\(\s*(?:skill:\/\/)?(\/[^()\n]*SKILL\.md)/gi)].map(
    ([, path = ""]) => path,
  );
  return [
    ...new Set([
      ...names.map((name) => `name = ${quote(name)}`),
      ...paths.map((path) => `path = ${quote(path)}`),
    ]),
  ];
}

/** JSON's strings are TOML's, but for DEL and lone surrogates. */
function quote(text: string): string {
  return JSON.stringify(Buffer.from(text).toString()).replaceAll("\x7f", "\\u007f");
}
