/** A model API that the relay can stand in front of. */
export interface Vendor {
  /** The variables that may hold its key, in order of choice. */
  keys: string[];
  /** The variable that names a gateway in place of `url`. */
  gateway: string;
  url: string;
  /** What its paths start with, where `url` does not include that. */
  version: string;
  /** The header that carries a key, and what comes before the key in it. */
  auth: [header: string, prefix: string];
}

/** By opencode's names for them. */
export const VENDORS = {
  anthropic: {
    keys: ["ANTHROPIC_API_KEY"],
    gateway: "ANTHROPIC_BASE_URL",
    url: "https://api.anthropic.com",
    version: "/v1",
    auth: ["x-api-key", ""],
  },
  openai: {
    keys: ["CODEX_API_KEY", "OPENAI_API_KEY"],
    gateway: "OPENAI_BASE_URL",
    url: "https://api.openai.com/v1",
    version: "",
    auth: ["authorization", "Bearer "],
  },
  google: {
    keys: ["GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY"],
    gateway: "GOOGLE_GEMINI_BASE_URL",
    url: "https://generativelanguage.googleapis.com",
    version: "/v1beta",
    auth: ["x-goog-api-key", ""],
  },
  openrouter: {
    keys: ["OPENROUTER_API_KEY"],
    gateway: "OPENROUTER_BASE_URL",
    url: "https://openrouter.ai/api/v1",
    version: "",
    auth: ["authorization", "Bearer "],
  },
} satisfies Record<string, Vendor>;

export type VendorName = keyof typeof VENDORS;

export function keyOf({ keys }: Vendor, env: NodeJS.ProcessEnv): string | undefined {
  return keys.map((name) => env[name]?.trim()).find(Boolean);
}
