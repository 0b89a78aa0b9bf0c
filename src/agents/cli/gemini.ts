import type { Cli, Heard, Setting } from "./cli.ts";

/** The parts of Gemini CLI's `stream-json` output that are used here. */
interface GeminiEvent {
  type?: string;
  session_id?: string;
  role?: string;
  content?: string;
  tool_name?: string;
  parameters?: { command?: unknown; file_path?: unknown; pattern?: unknown };
  error?: { message?: string };
}

export const gemini: Cli = {
  name: "gemini",
  login: "a Google sign-in or Vertex AI",
  vendorOf: () => "google",
  configure: (setting) => ({
    env: {
      GEMINI_CLI_HOME: setting.home,
      GEMINI_API_KEY: setting.relay.token,
      GOOGLE_GEMINI_BASE_URL: setting.relay.url,
      // In an untrusted folder it reads no .gemini/ and no GEMINI.md.
      GEMINI_CLI_TRUST_WORKSPACE: "false",
      // It would start a second copy of itself, only to have a larger heap.
      GEMINI_CLI_NO_RELAUNCH: "true",
      GEMINI_SANDBOX: "false",
    },
    files: {
      ".gemini/settings.json": JSON.stringify(renderSettings(setting)),
      ".gemini/GEMINI.md": setting.instructions,
      ".gemini/policies/repo-ai.toml": [
        "[[rule]]",
        `toolName = ${JSON.stringify(toolsOf(setting))}`,
        // Only a rule with a pattern also covers the commands that it would ask about, such as git's.
        'argsPattern = "."',
        'decision = "allow"',
        "allowRedirection = true",
        "allowCommandSubstitution = true",
        "priority = 900",
      ].join("\n"),
    },
  }),
  headless: (_, session) => ["--output-format", "stream-json", ...(session ? [`--resume=${session}`] : [])],
  interactive: (_, prompt) => ["--resume=latest", ...(prompt ? [`--prompt-interactive=${prompt}`] : [])],
  hear({ type, session_id, role, content, tool_name, parameters: input, error }: GeminiEvent): Heard {
    if (type === "init") return { session: session_id };
    if (type === "message" && role === "assistant") return { text: content, continues: true };
    if (type === "tool_use")
      return { action: `${tool_name} ${input?.command ?? input?.file_path ?? input?.pattern ?? ""}` };
    return type === "result" ? { error: error?.message } : {};
  },
};

function toolsOf({ may }: Setting): string[] {
  return [
    ...["read_file", "list_directory", "glob", "grep_search"],
    ...(may.edit ? ["write_file", "replace"] : []),
    ...(may.shell ? ["run_shell_command"] : []),
  ];
}

function renderSettings(setting: Setting): object {
  return {
    model: { name: setting.model },
    general: {
      enableAutoUpdate: false,
      enableAutoUpdateNotification: false,
      sessionRetention: { enabled: false },
    },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    security: {
      auth: { selectedType: "gemini-api-key" },
      // This turns off only the question of trust, at which a headless run would end. The variable answers it.
      folderTrust: { enabled: false },
    },
    advanced: { ignoreLocalEnv: true },
    context: {
      // The loop leaves files there for the agent to read.
      includeDirectories: [setting.site.scratch],
      includeDirectoryTree: false,
      // A branch could hide its files from a reviewer.
      fileFiltering: { respectGeminiIgnore: false },
    },
    tools: { core: toolsOf(setting), shell: { enableInteractiveShell: false } },
    skills: { enabled: false },
    hooksConfig: { enabled: false },
    experimental: { enableAgents: false },
  };
}
