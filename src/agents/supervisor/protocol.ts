export type StandIn = { path: string; copyOf: string } | { path: string; linkTo: string };

/** What a confined process may touch. Paths are absolute; the more specific of `hidden` and `readable` wins. */
export interface Policy {
  hidden: string[];
  readable: string[];
  writable: string[];
  /** Exceptions inside `writable`. */
  readOnly: string[];
  /** Files that stay readable, with these values replaced. */
  masked: { path: string; secrets: string[] }[];
  /** For Linux, where a hidden folder is an empty one in memory: what to put back in. It is gone after the run. */
  standIns: StandIn[];
  /** Whether the program may use Unix sockets. The host's are among the hidden paths. */
  unixSockets: boolean;
  /** `host`, `*.host` or `host:port`. */
  domains: string[];
}

/** The loop's first message to a supervisor. Any later message, like the channel closing, means stop. */
export interface Order {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  input: string;
  /** Served once on file descriptor 3, which keeps it out of the environment and off the disk. */
  secret?: string;
  /** Sends stderr to stdout. */
  interleave: boolean;
  /** The program uses the supervisor's own stdin, stdout and stderr, which are a person's terminal. */
  terminal?: boolean;
  /** Asks the program to stop, shortly before it is killed. */
  stopSignal: NodeJS.Signals;
  /** Absent without the sandbox. */
  policy?: Policy;
}

/** A supervisor's only message, sent once every process of the run is gone. */
export type Report = { exitCode: number; refusedHosts: string[] } | { error: string };
