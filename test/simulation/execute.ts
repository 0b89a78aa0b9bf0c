const DONE = { state: "done" };
const deferred = (detail) => ({ state: "deferred", detail });

/** What GitHub does with each write. */
export function execute(hub, login, action, audit) {
  const number = action.on?.number;
  const item = hub.items.get(number);
  const edit = (change, options) => hub.edit(number, change, options);
  switch (action.kind) {
    case "create-label":
      hub.labels = [...new Set([...hub.labels, action.name])];
      return DONE;
    case "add-labels":
    case "remove-labels":
      for (const label of action.labels) hub.label(login, number, label, action.kind === "add-labels");
      return DONE;
    case "assign":
    case "unassign":
      edit(() => ({ assignees: action.kind === "assign" ? [action.login] : [] }));
      return DONE;
    case "create-comment":
      hub.comment(login, number, action.body);
      return DONE;
    case "update-comment":
      edit(({ comments }) => ({
        comments: comments.map((old) => (old.id === action.comment ? { ...old, body: action.body } : old)),
      }));
      return DONE;
    case "delete-comment":
      edit(({ comments }) => ({ comments: comments.filter(({ id }) => id !== action.comment) }));
      return DONE;
    case "create-issue": {
      const issue = hub.openIssue(login, action.title, action.body);
      for (const label of action.labels) hub.label(login, issue.number, label, true);
      if (action.story) audit.planned(issue, action.story);
      return { state: "done", number: issue.number };
    }
    case "close-issue":
      audit.closing(item, action);
      edit(() => ({ state: "closed" }));
      return DONE;
    case "create-pull":
      if (!hub.branches.has(action.branch)) return { state: "refused", detail: "No such branch." };
      if (hub.all("pull").some(({ branch, state }) => branch === action.branch && state === "open"))
        return deferred("It exists.");
      audit.opening(action);
      return { state: "done", number: hub.openPull(login, action).number };
    case "post-review":
      hub.review(login, number, { ...action, state: "commented", commit: action.head });
      return DONE;
    case "resolve-thread":
      edit(
        ({ threads }) => ({
          threads: threads.map((old) => (old.id === action.thread ? { ...old, resolved: true } : old)),
        }),
        { touch: false },
      );
      return DONE;
    case "rerun-checks": {
      const again = (old) => ({
        ...hub.check("pending"),
        actions: { run: action.run, attempt: old.actions.attempt + 1 },
      });
      edit(
        ({ checks }) => ({
          checks: checks.map((old) => (old.actions.run === action.run ? again(old) : old)),
        }),
        { touch: false },
      );
      return DONE;
    }
    case "update-branch":
      if (item.state !== "open" || item.head !== action.head || item.mergeState === "conflicting")
        return deferred("It moved.");
      hub.mergeBaseInto(item);
      return DONE;
    case "merge":
      if (item.state !== "open" || item.head !== action.head || hub.base.head !== action.baseHead)
        return deferred("It moved.");
      audit.merging(item);
      hub.merge(number);
      return DONE;
    default:
      throw new Error(`The simulation does not model ${action.kind}.`);
  }
}
