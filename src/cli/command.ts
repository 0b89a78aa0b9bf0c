export interface Invocation {
  /** The first of `args`. */
  argument: string | undefined;
  /** Every positional argument, a variadic one's values included. */
  args: string[];
  options: Record<string, string | boolean | undefined>;
  /** The values of each repeatable option that was given. */
  lists: Record<string, string[] | undefined>;
  json: boolean;
}

/** A command's result, for scripts and for people. */
export interface Output {
  json?: unknown;
  text: string;
  /** 1 failure, 2 wrong config, 3 partial success. */
  exitCode?: 1 | 2 | 3;
}

export type Handler = (invocation: Invocation) => Promise<Output>;

/** The headings of `--help`, in order. */
export const GROUPS = {
  start: "Start here",
  board: "Shape the work",
  steering: "Steer the agents",
  seeing: "See what happened",
  machine: "Look after this machine and the repository",
  scripts: "For scripts and agents",
} as const;

export interface Parameter {
  summary: string;
  /** Any other value is refused, with these named. */
  choices?: readonly string[];
}

export interface Flag extends Parameter {
  /** Its values arrive in `lists`. */
  repeatable?: boolean;
  required?: boolean;
}

/** The one source of `--help`, `schema`, the completions and the CLI reference. */
export type Definition = {
  /** The name, then the positional arguments: `<required>`, `[optional]`, and last `<variadic...>`. */
  usage: string;
  summary: string;
  /** For a top-level command. */
  group?: keyof typeof GROUPS;
} & (
  | { commands: Definition[] }
  | {
      /** By the name in `usage`. A string is the summary. */
      arguments?: Record<string, string | Parameter>;
      /** By flag, such as `-f, --follow` or `--until <time>`. A string is the summary. */
      options?: Record<string, string | Flag>;
      /** A command's code is loaded only when it runs. */
      load(): Promise<Handler>;
    }
);

/** Puts under one heading the commands that name none of their own. */
export function inGroup(group: keyof typeof GROUPS, definitions: Definition[]): Definition[] {
  return definitions.map((definition) => ({ group, ...definition }));
}
