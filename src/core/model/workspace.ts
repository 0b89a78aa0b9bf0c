export interface WorkspaceSettings {
  /** Makes a worktree's dependencies ready. Inferred from the lock file or manifest when unset; "" installs nothing. */
  installCommand?: string;
}
