import { useState } from "preact/hooks";
import { COLUMNS } from "../../core/filing/columns.ts";
import { PRIORITIES } from "../../core/filing/labels.ts";
import { REASONS } from "../../core/reasons.ts";
import type { ItemView } from "../wire.ts";
import { capital, cost, span, whole } from "./format.ts";
import { keyOf, type Live, nameOf } from "./live.ts";
import { Empty, Prose } from "./notices.tsx";
import { go, Link, type Place } from "./place.tsx";

/** The backlog is no part of a tick, and reading it would cost requests. */
const LOOP_COLUMNS = COLUMNS.filter((column) => column !== "backlog");
const HIDDEN_WHEN_EMPTY = ["held", "suggested"];
const PAGE = { beside: 12, alone: 120 };

export function Board({ live, place }: { live: Live; place: Place }) {
  const found = live.items.filter(matcherFor(place)).sort(byUrgency);
  const filtered = Boolean(place.q || place.label || place.column);
  const columns = LOOP_COLUMNS.filter((name) => name === (place.column ?? name))
    .map((name) => ({ name, items: found.filter(({ reason }) => REASONS[reason].column === name) }))
    .filter(({ name, items }) => items.length > 0 || !HIDDEN_WHEN_EMPTY.includes(name));
  return (
    <section aria-labelledby="board">
      <div class="heading">
        <h2 id="board">
          Board{" "}
          <small role="status">
            {filtered && `${whole(found.length)} of `}
            {whole(live.items.length)}
          </small>
        </h2>
        <Filters items={live.items} place={place} />
      </div>
      {found.length > 0 ? (
        <div class="columns">
          {columns.map(({ name, items }) => (
            <Column
              key={name + place.column}
              name={name}
              items={items}
              live={live}
              alone={Boolean(place.column)}
            />
          ))}
        </div>
      ) : filtered ? (
        <Empty title="No issue matches">
          <Link to={{ q: "", label: "", column: "" }}>Clear the search and filters</Link>
        </Empty>
      ) : (
        <Empty title="Nothing is on the board yet">
          Add the label <code>ai-ready</code> to an issue, and an agent picks it up.
        </Empty>
      )}
    </section>
  );
}

function matcherFor({ q = "", label, column }: Place): (item: ItemView) => boolean {
  const words = q.toLowerCase().split(/\s+/);
  return (item) => {
    const meaning = REASONS[item.reason];
    if ((column && meaning.column !== column) || (label && !item.labels.includes(label))) return false;
    const text = [
      keyOf(item),
      item.pull && `#${item.pull}`,
      item.title,
      meaning.text,
      item.detail,
      ...item.labels,
    ];
    const searched = text.join(" ").toLowerCase();
    return words.every((word) => searched.includes(word));
  };
}

function byUrgency(a: ItemView, b: ItemView): number {
  const rank = ({ priority }: ItemView) => (priority ? PRIORITIES.indexOf(priority) : PRIORITIES.length);
  return (b.endedAt ?? 0) - (a.endedAt ?? 0) || rank(a) - rank(b) || a.number - b.number;
}

function Filters({ items, place }: { items: ItemView[]; place: Place }) {
  const labels = [
    ...new Set([...items.flatMap((item) => item.labels), ...(place.label ? [place.label] : [])]),
  ].sort();
  const choice = (name: "column" | "label", values: string[]) => (
    <select
      aria-label={capital(name)}
      value={place[name] ?? ""}
      onChange={(event) => go({ [name]: event.currentTarget.value })}
    >
      <option value="">Any {name}</option>
      {values.map((value) => (
        <option key={value} value={value}>
          {value}
        </option>
      ))}
    </select>
  );
  return (
    <search class="row">
      <input
        type="search"
        aria-label="Search"
        placeholder="Search titles, numbers, reasons"
        value={place.q ?? ""}
        onInput={(event) => go({ q: event.currentTarget.value }, "replaceState")}
      />
      {choice("column", LOOP_COLUMNS)}
      {choice("label", labels)}
    </search>
  );
}

function Column({
  name,
  items,
  live,
  alone,
}: {
  name: string;
  items: ItemView[];
  live: Live;
  alone: boolean;
}) {
  const page = alone ? PAGE.alone : PAGE.beside;
  const [shown, setShown] = useState(page);
  return (
    <div class={`column ${name}`}>
      <h3 class="dot">
        {capital(name)} <small>{whole(items.length)}</small>
      </h3>
      <ul>
        {items.slice(0, shown).map((item) => (
          <Card key={keyOf(item)} item={item} live={live} />
        ))}
      </ul>
      {items.length > shown && (
        <button
          type="button"
          class="more"
          onClick={() => (alone ? setShown(shown + page) : go({ column: name }))}
        >
          {whole(items.length - shown)} more
        </button>
      )}
    </div>
  );
}

function Card({ item, live }: { item: ItemView; live: Live }) {
  const { title, reason, repository, number, priority, spend, endedAt } = item;
  const agent = live.repositories
    .find(({ name }) => name === repository)
    ?.agents.find((one) => one.number === number);
  return (
    <li>
      <Link class="issue card" to={{ issue: keyOf(item) }}>
        <span class="meta">
          <span>{nameOf(live, item)}</span>
          {priority && <span class="tag">{priority}</span>}
          <span class="end">{cost(spend)}</span>
        </span>
        <bdi class="title">{title}</bdi>
        <span class="reason">
          <Prose text={REASONS[reason].text} />
          {endedAt !== undefined && `, ${span(live.now - endedAt)} ago`}
        </span>
        {agent?.activity && <span class="activity">{agent.activity}</span>}
      </Link>
    </li>
  );
}
