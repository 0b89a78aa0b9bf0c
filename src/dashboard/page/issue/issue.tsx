import type { ComponentType } from "preact";
import { nextStepOf, REASONS } from "../../../core/reasons.ts";
import type { IssueView, ItemView, RepositoryView } from "../../wire.ts";
import { useRead } from "../client.ts";
import { capital, cost } from "../format.ts";
import { keyOf, type Live } from "../live.ts";
import { Modal } from "../modal.tsx";
import { Remedy, verbOf } from "../needs.tsx";
import { Empty, Pending, Prose } from "../notices.tsx";
import { OrderButton } from "../orders.tsx";
import { go, Link, Outside, type Place } from "../place.tsx";
import type { PageVerb } from "../verbs.ts";
import { Attempts } from "./attempts.tsx";
import { Diff } from "./diff.tsx";
import { Log } from "./log.tsx";
import type { PanelProps } from "./panel.ts";
import { Route } from "./route.tsx";
import { Screenshots } from "./screenshots.tsx";
import { Snapshots } from "./snapshots.tsx";
import { Timeline } from "./timeline.tsx";
import { Verdicts } from "./verdicts.tsx";

const PANELS = new Map<string, ComponentType<PanelProps>>([
  ["timeline", Timeline],
  ["log", Log],
  ["diff", Diff],
  ["verdicts", Verdicts],
  ["screenshots", Screenshots],
  ["snapshots", Snapshots],
]);

const close = () => go({ issue: "", tab: "" });

export function Issue({ live, place }: { live: Live; place: Place }) {
  const item = live.items.find((one) => keyOf(one) === place.issue);
  const repository = live.repositories.find(({ name }) => name === item?.repository);
  return (
    <Modal class="drawer" label={place.issue ?? ""} onClose={close}>
      <div class="heading">
        <span class="soft">{place.issue}</span>
        <button type="button" onClick={close}>
          Close
        </button>
      </div>
      {item && repository ? (
        <Details item={item} repository={repository} tab={place.tab} />
      ) : (
        <Empty title="It is not on the board">
          The board has the issues with the loop's labels, and the last week's finished work.
        </Empty>
      )}
    </Modal>
  );
}

function Details({
  item,
  repository,
  tab = "",
}: {
  item: ItemView;
  repository: RepositoryView;
  tab?: string;
}) {
  const { number, pull, title, reason, detail, notes = [], labels, agent, spend } = item;
  const path = `repositories/${repository.name}/issues/${number}`;
  const { value: issue, failure } = useRead<IssueView>(path, repository.at);
  const shown = PANELS.has(tab) ? tab : "timeline";
  const Panel = PANELS.get(shown) ?? Timeline;
  return (
    <>
      <h2>
        <bdi>{title}</bdi>
      </h2>
      <p class="meta">
        {pull !== number && <Outside url={`${repository.url}/issues/${number}`}>Issue #{number}</Outside>}
        {pull && <Outside url={`${repository.url}/pull/${pull}`}>Pull request #{pull}</Outside>}
        {agent && <span>{agent}</span>}
        {cost(spend) && <span>{cost(spend)}</span>}
        {labels.map((label) => (
          <span key={label} class="tag">
            {label}
          </span>
        ))}
      </p>
      <div class={`panel standing ${REASONS[reason].column}`}>
        <b class="dot">
          <Prose text={REASONS[reason].text} />
        </b>
        {(detail || notes.length > 0) && <p class="quote">{[detail ?? [], notes].flat().join("\n")}</p>}
        <p class="soft">
          <Prose text={nextStepOf(item)} />
        </p>
        <div class="row">
          {item.need && <Remedy item={item} />}
          {verbsFor(item).map((verb) => (
            <OrderButton key={verb} verb={verb} repository={repository.name} item={item} />
          ))}
        </div>
      </div>
      {item.route && <Route {...item.route} repository={repository.name} item={item} />}
      {item.comparison && <Attempts {...item.comparison} />}
      <nav aria-label="Details" class="tabs">
        {[...PANELS.keys()].map((name) => (
          <Link key={name} to={{ tab: name }} current={name === shown}>
            {capital(name)}
          </Link>
        ))}
      </nav>
      {issue ? (
        <Panel path={path} repository={repository} item={item} issue={issue} />
      ) : (
        <Pending failure={failure} />
      )}
    </>
  );
}

/** Only leaves out buttons that would be clutter. The loop decides what is allowed. */
function verbsFor(item: ItemView): PageVerb[] {
  const { reason, pull } = item;
  const { column } = REASONS[reason];
  if (column === "done") return reason === "merged" ? [] : ["retry"];
  if (column === "held") return ["unhold", "message", "override"];
  const onPull: PageVerb[] = ["land", "landable", "send-back", "review", "sync"];
  const verbs: PageVerb[] = [
    "message",
    ...(pull ? onPull : []),
    ...(column === "blocked" || reason === "postponed" ? (["retry"] as const) : []),
    ...(!pull && (column === "queued" || column === "suggested") ? (["start"] as const) : []),
    "hold",
    reason === "issue-paused" ? "resume" : "pause",
    "override",
  ];
  return verbs.filter((verb) => verb !== verbOf(item));
}
