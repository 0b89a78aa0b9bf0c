import type { Status } from "../model/plan.ts";

/** The command line that resolves a wait on a person. A word in angle brackets is theirs to fill in. */
export function remedyFor({ reason, number, pull }: Status): string[] {
  const own = (verb: string, ...more: string[]) => ["repo-ai", verb, String(number), ...more];
  const onPull = (verb: string, ...more: string[]) => ["gh", "pr", verb, String(pull), ...more];
  switch (reason) {
    case "merge-ready":
      return own("land");
    case "question":
      return own("message", "<answer>");
    case "rounds-spent":
      return own("send-back", "--message", "<what to change>");
    case "needs-detail":
      return own("edit", "--body", "<what to build, and how to check it>");
    case "needs-person":
      return own("edit", "--clear-flags", "<why an agent can do it>");
    case "untrusted-labeller":
    case "untrusted-author":
    case "edited":
    case "workflow-approval":
    case "step-approval":
      return ["gh", "issue", "comment", String(number), "--body", "/ai approve"];
    case "blocker-dropped":
    case "blocker-cycle":
      return own("edit", "--depends-on", "<the blockers that remain>");
    case "needs-approval":
      return onPull("review", "--approve");
    case "draft":
      return onPull("ready");
    case "ci-approval":
    case "ci-missing":
    case "ci-stuck":
      return onPull("checks", "--web");
    case "threads-open":
    case "rules-block":
    case "dependabot-stalled":
    case "dependabot-findings":
      return onPull("view", "--web");
    case "default-branch":
    case "update-refused":
    case "conflicts-persist":
      return onPull("checkout");
    case "step-assigned":
      return ["repo-ai", "step", "complete", String(number), "<step>", "--summary", "<what you did>"];
    case "route-unknown":
      return own("route");
    case "role-unknown":
      return own("review");
    case "to-pick":
      return own("pick", "<attempt>");
    case "attempts-unclear":
    case "has-pull":
      return own("why");
    default:
      return own("retry");
  }
}
