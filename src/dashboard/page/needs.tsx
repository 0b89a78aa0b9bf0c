import { useState } from "preact/hooks";
import { nextStepOf, REASONS } from "../../core/reasons.ts";
import type { ItemView } from "../wire.ts";
import { errandOf } from "./errand.ts";
import { span, whole } from "./format.ts";
import { itemAt, keyOf, type Live, nameOf } from "./live.ts";
import { Prose } from "./notices.tsx";
import { OrderButton } from "./orders.tsx";
import { Link, Outside } from "./place.tsx";
import { isVerb } from "./verbs.ts";

const SHOWN_AT_FIRST = 6;

export function Needs({ live }: { live: Live }) {
  const [all, setAll] = useState(false);
  // Each repository's most pressing comes before any one's second.
  const items = live.repositories
    .flatMap(({ name, needs }) => needs.map((number, rank) => ({ rank, item: itemAt(live, name, number) })))
    .sort((a, b) => a.rank - b.rank)
    .flatMap(({ item }) => item ?? []);
  const unread = live.repositories.some(({ at }) => at === undefined);
  return (
    <section aria-labelledby="needs">
      <h2 id="needs">
        Needs you <small>{whole(items.length)}</small>
      </h2>
      <ul class="panel needs">
        {items.length === 0 && (
          <li class="calm">
            {unread ? "Nothing so far. Not every repository has been read." : "Nothing waits on you."}
          </li>
        )}
        {(all ? items : items.slice(0, SHOWN_AT_FIRST)).map((item) => (
          <Need key={keyOf(item)} live={live} item={item} />
        ))}
      </ul>
      {items.length > SHOWN_AT_FIRST && (
        <button type="button" class="more" onClick={() => setAll(!all)}>
          {all ? "Show fewer" : `Show all ${whole(items.length)}`}
        </button>
      )}
    </section>
  );
}

function Need({ live, item }: { live: Live; item: ItemView }) {
  const { column, text } = REASONS[item.reason];
  const { since, evidence = [] } = item.need ?? {};
  return (
    <li class={column === "ready" ? "ready" : "blocked"}>
      <div>
        <Link class="issue title" to={{ issue: keyOf(item) }}>
          <bdi>{item.title}</bdi>
        </Link>
        <p class="meta">
          <span>{nameOf(live, item)}</span>
          {item.person && <span>for {item.person}</span>}
          {since !== undefined && <span>waiting {span(live.now - since)}</span>}
        </p>
      </div>
      <div>
        <b class="dot">
          <span>
            <Prose text={text} />
          </span>
        </b>
        <p class="evidence">{evidence.join(" · ")}</p>
        {!verbOf(item) && (
          <p class="meta">
            <span>
              <Prose text={nextStepOf(item)} />
            </span>
          </p>
        )}
      </div>
      <Remedy item={item} />
    </li>
  );
}

/** What `attention` would have a person type. What is no steering verb is done on GitHub. */
export function Remedy({ item }: { item: ItemView }) {
  const verb = verbOf(item);
  if (verb) return <OrderButton class="primary" verb={verb} repository={item.repository} item={item} />;
  const { label, url } = errandOf(item);
  return (
    <Outside class="button" url={url}>
      {label} on GitHub
    </Outside>
  );
}

export function verbOf({ need }: ItemView) {
  const [program, verb = ""] = need?.command ?? [];
  return program === "repo-ai" && isVerb(verb) ? verb : undefined;
}
