export interface CheckSettings {
  /** Runs in the worktree before every push. */
  checkCommand?: string;
  /**
   * Times a failing `checkCommand` goes back to the same agent.
   * @asType integer @minimum 0 @default 2
   */
  maxCheckRetries: number;
}
