import type { ItemNumber, Millis, Role, Sha } from "./basics.ts";
import type { Allowance } from "./contest.ts";
import type { Coverage, Work } from "./ledger.ts";
import type { Override } from "./steering.ts";

/** @pattern ^[a-z][a-z0-9-]{0,39}$ */
export type Name = string;

export type Tool = "read" | "edit" | "shell";

/** What a role can be given besides the issue and its discussion. */
export type Input = "handoffs" | "diff";

/** The front matter of `.repo-ai/roles/<name>.md`. */
export interface RoleFile {
  /** The file's name, if it is given. */
  name?: string;
  description: string;
  /** All three for a builder, else `read`. */
  tools?: Tool[];
  /** `handoffs` for a builder, else both. */
  gets?: Input[];
  /** The JSON Schema of the `data` that its answer must hold. */
  returns?: Record<string, unknown>;
  /** A reviewer joins every pull request that changes one of these, written as in .gitignore. */
  paths?: string[];
  /** A reviewer joins every pull request that has, or whose issue has, one of these `area:` labels. */
  areas?: string[];
  /** For Claude Code, which reads the same file as a skill. */
  "disable-model-invocation"?: boolean;
}

export interface RoleContract extends Pick<RoleFile, "description" | "returns" | "paths" | "areas"> {
  file: string;
  tools: Tool[];
  gets: Input[];
  /** Absent for a shipped role, whose skill holds them. */
  instructions?: string;
}

/** What the loop itself must see of a test before a builder's step is done. */
export type Expectation = "failing-test" | "passing-test";

/** A step that the loop performs itself. */
export type ActionName = "comment" | "story" | "recall" | "suggest";

/** One agent's share of a step. */
export interface Part {
  id: Name;
  role: Role;
  /** What is asked of it here, beyond its role's instructions. */
  brief?: string;
}

/** It has exactly one of `role`, `parallel`, `approve` and `action`. */
export interface RouteStep extends Partial<Part> {
  id: Name;
  expect?: Expectation;
  /**
   * Reporters that work at the same time.
   * @minItems 1 @maxItems 10
   */
  parallel?: Part[];
  /** What a writer is asked to approve. */
  approve?: string;
  action?: ActionName;
  /** The role takes each component of the manifest in a task of its own. */
  each?: "component";
  /**
   * How often the builders may go over the components.
   * @asType integer @minimum 1 @maximum 10
   */
  waves?: number;
  /** In a public repository, the words of its hand-off stay on the machine that ran it. */
  confidential?: boolean;
  /** It is skipped unless this earlier `<step>` was done, or `<step>.<field>` of its `data` holds something. */
  if?: string;
}

/** A share of the repository's files. */
export interface Component {
  name: Name;
  /**
   * Folders and files, `.` for all the rest, or the start of a name followed by `*`. The longest that fits wins.
   * @minItems 1
   */
  paths: string[];
}

/** `.repo-ai/components.yml` */
export interface ManifestFile {
  /** @minItems 1 @maxItems 30 */
  components: Component[];
}

/** `.repo-ai/routes/<name>.yml` */
export interface RouteFile {
  description: string;
  /** An issue without a `route:` label takes this route if it has one of these labels, or is of one of these types. */
  when?: { labels?: string[]; types?: ("bug" | "feature" | "docs" | "chore")[] };
  /** @minItems 1 @maxItems 20 */
  steps: RouteStep[];
  /** Reviewers of its pull request, besides the usual ones. */
  reviewers?: Role[];
  /** `person`: its pull request is never merged automatically. */
  merge?: "person";
}

export interface Route extends RouteFile {
  file: string;
}

/** Roles and routes by name, and the manifest's components. */
export interface Catalogue {
  roles: Record<string, RoleContract>;
  routes: Record<string, Route>;
  components?: Component[];
}

export type Listing = "roles" | "routes";

/** A test that the loop ran itself. */
export interface Proof {
  command: string;
  passed: boolean;
  /** The files that it came in. */
  paths: string[];
  /** How it failed, so that people and reviewers can tell whether that was the bug. */
  output?: string;
}

/** What one step hands the next. Only `proof` is the loop's own word. */
export interface Handoff {
  summary: string;
  decisions: string[];
  risks: string[];
  evidence: string[];
  data?: Record<string, unknown>;
  proof?: Proof;
}

/** A step, or a part of one, that is over. */
export interface StepRecord {
  state: "done" | "skipped";
  at: Millis;
  /** The writer, when it was a person's doing. */
  by?: string;
  commit?: Sha;
  handoff?: Handoff;
}

export interface RouteProgress {
  name: string;
  /** By `<step>`, or by `<step>/<part>`. */
  steps: Record<string, StepRecord>;
  /** A person made the work by hand, which takes the place of the steps that were left. */
  byHand?: boolean;
  /** The step with `each` that is under way. Its components stay as they were when it began. */
  fan?: { step: string; components: Component[] };
  /** The hand-off that an action last sent back, with what was wrong as its `risks`. */
  returned?: { step: string; handoff: Handoff; count: number; restarts: number };
  story?: ApprovedStory;
  /** Files of a test that the loop saw fail, which a later builder has changed. */
  retouched?: string[];
}

export interface ApprovedStory {
  by: string;
  /** When the plan was handed on. The approval holds for no other. */
  plannedAt: Millis;
  /** The sub-issues, by their ids in the plan. */
  filed: Record<string, ItemNumber>;
}

/** An earlier step's hand-off, as a later one gets it. */
export interface Handed extends Handoff {
  /** `<step>` or `<step>/<part>` */
  from: string;
  commit?: Sha;
  /** Its words come from this machine, and not from the ledger. */
  confidential?: boolean;
}

/** The files of one component: those under `paths`, unless a longer entry of `except` takes them. */
export interface Scope {
  paths: string[];
  except: string[];
}

/** The place in a route that a task fills. */
export interface TaskStep {
  id: string;
  part?: string;
  brief?: string;
  expect?: Expectation;
  /** What a reporter is to read, or all that a builder may change. */
  scope?: Scope;
  /** The loop checks a wave's combined work, and starts the agent only if that fails. */
  endsWave?: boolean;
  /** The words of its hand-off must not leave the machine. */
  confidential?: boolean;
  /** The repository is private, so its hand-off may describe what an attacker could use. */
  private?: boolean;
}

/** A task that a rule wants started. */
export interface Assignment {
  role: Role;
  step?: TaskStep;
  /** Where a builder works, if not in the job's own workspace. */
  workspace?: string;
  /** Takes the place of the engine and model. */
  override?: Override;
  /** The attempt that it is for. */
  attempt?: number;
  /** The most that it may spend, if that is less than any task may. */
  cap?: Allowance;
  /** A snapshot on the remote, of which a builder's workspace is made. */
  seed?: Sha;
  /** Work on the remote that is only to be published, which takes no agent and no money. */
  finished?: { work: Work; covers: Coverage };
}

export type PartOfStep = Assignment & { step: TaskStep };

export type StepState = StepRecord["state"] | "running" | "waiting" | "blocked" | "pending";

export interface StepStatus {
  id: string;
  state: StepState;
  what: string;
  by?: string;
  /** Of a parallel step. Their ids are `<step>/<part>`. */
  parts?: StepStatus[];
}

/** Where a route stands, for people. */
export interface RouteStatus {
  name: string;
  steps: StepStatus[];
}
