export interface CheckStep {
  /**
   * What `repo-ai check --step` and the pull request call it.
   * @pattern ^[A-Za-z0-9][A-Za-z0-9_.:-]{0,39}$
   */
  name: string;
  /** A shell command, run at the top of the working folder. */
  run: string;
  /**
   * Globs. Where a change is checked, the step runs only if a changed file matches. `!` excludes.
   * @minItems 1
   */
  paths?: string[];
  /**
   * The profiles that it belongs to; all of them when unset. The loop runs the profile `default`.
   * @minItems 1
   */
  profiles?: string[];
  /**
   * It is stopped, and has failed, after this long.
   * @exclusiveMinimum 0 @maximum 1440
   */
  timeoutMinutes?: number;
  /** A shell command that repairs what the step finds, such as a formatter. */
  fix?: string;
}

export interface Preview {
  /**
   * What `--preview`, an agent's shots and the pull request call it.
   * @pattern ^[A-Za-z0-9][A-Za-z0-9_.:-]{0,39}$
   */
  name: string;
  /**
   * Globs. Work that changes a matching file is captured before and after. `!` excludes.
   * @minItems 1
   */
  paths: string[];
  /** A shell command that serves the app over HTTP on `$PORT`, and keeps running. */
  start?: string;
  /**
   * For an app that ignores `$PORT`: the port that it listens on.
   * @asType integer @minimum 1 @maximum 65535
   */
  port?: number;
  /**
   * What is captured when the agent declares nothing. `["/"]` when unset.
   * @minItems 1 @maxItems 6
   */
  routes?: string[];
  /** In place of Chromium: a shell command that writes PNG files into the folder `$SHOT_DIR`. */
  capture?: string;
  /**
   * For starting and capturing one side, before or after. 3 when unset.
   * @exclusiveMinimum 0 @maximum 60
   */
  timeoutMinutes?: number;
}

export interface CheckSettings {
  /**
   * The check plan: steps that run in this order before every push, and in `repo-ai check`.
   * @maxItems 40
   */
  checks?: CheckStep[];
  /** A check plan of one step, in place of `checks`. */
  checkCommand?: string;
  /**
   * Times a failing check goes back to the same agent.
   * @asType integer @minimum 0 @default 2
   */
  maxCheckRetries: number;
  /**
   * How to start and photograph the parts of the project that people look at.
   * @maxItems 10
   */
  previews?: Preview[];
  /** The browser for screenshots: a name on PATH or an absolute path. Chromium or Chrome is looked for when unset. */
  chromium?: string;
}
