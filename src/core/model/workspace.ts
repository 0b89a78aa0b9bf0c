export interface WorkspaceSettings {
  /** Makes a worktree's dependencies ready. Inferred from the lock file or manifest when unset; "" installs nothing. */
  installCommand?: string;
  /**
   * Ignored files of your checkout that each workspace needs, such as `.env`, as patterns in the form of .gitignore.
   * Agents can read them. They are never committed or published.
   */
  copyFiles?: string[];
}
