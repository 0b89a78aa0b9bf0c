import type { IssueView, ItemView, RepositoryView } from "../../wire.ts";

/** What every tab of the issue view is given. */
export interface PanelProps {
  /** The issue's address in the API. */
  path: string;
  repository: RepositoryView;
  item: ItemView;
  issue: IssueView;
}
