import type { ComponentType } from "preact";
import { useEffect } from "preact/hooks";
import { Agents } from "./agents.tsx";
import { Board } from "./board.tsx";
import { capital } from "./format.ts";
import { Gate } from "./gate.tsx";
import { Issue } from "./issue/issue.tsx";
import { obeyKey } from "./keys.ts";
import { applyPatch, type Live, narrow } from "./live.ts";
import { Needs } from "./needs.tsx";
import { Pending, Problem, Prose } from "./notices.tsx";
import { Orders } from "./orders.tsx";
import { go, Link, type Place, usePlace } from "./place.tsx";
import { QuotaLeft } from "./quota.tsx";
import { Repositories } from "./repositories.tsx";
import { useStream } from "./stream.ts";
import { ThemeChoice } from "./theme.tsx";
import { Trends } from "./trends.tsx";

type ViewProps = { live: Live; place: Place };

const VIEWS = new Map<string, ComponentType<ViewProps>>([
  ["board", Home],
  ["agents", Agents],
  ["trends", Trends],
  ["repositories", Repositories],
]);

export function App() {
  const { value: live, failure } = useStream("events", applyPatch);
  const place = usePlace();
  const waiting = live?.repositories.reduce((sum, { needs }) => sum + needs.length, 0);
  useEffect(() => {
    document.title = waiting ? `(${waiting}) repo-ai` : "repo-ai";
  }, [waiting]);
  if (failure?.code === "bad-token") return <Gate />;

  const asked = place.view && VIEWS.has(place.view) ? place.view : "board";
  const view = live?.repositories.length === 0 ? "repositories" : asked;
  const View = VIEWS.get(view) ?? Home;
  // A saved address can name a repository that has since been removed.
  const repository = live?.repositories.find(({ name }) => name === place.repository)?.name;
  return (
    <Orders>
      <header class="top">
        <h1>
          <img src="page.svg" alt="" width="20" height="20" /> repo-ai
        </h1>
        <nav aria-label="Views" class="tabs">
          {[...VIEWS.keys()].map((name) => (
            <Link key={name} to={{ view: name === "board" ? "" : name }} current={name === view}>
              {capital(name)}
            </Link>
          ))}
        </nav>
        {live && <RepositoryChoice live={live} chosen={repository} />}
        {live && <QuotaLeft live={live} />}
        <span role="status" class={`dot ${failure ? "blocked" : live ? "ready" : ""}`}>
          {failure ? "Offline" : live ? "Live" : "Connecting"}
        </span>
      </header>
      <main>
        {live && failure && (
          <Problem failure={{ ...failure, hint: "This is what it last said. Trying again…" }} />
        )}
        {live ? (
          <View live={narrow(live, repository)} place={{ ...place, repository }} />
        ) : (
          <Pending failure={failure} />
        )}
        {live && place.issue && <Issue key={place.issue} live={live} place={place} />}
      </main>
      <footer>
        <span>
          <kbd>/</kbd> search <kbd>j</kbd> <kbd>k</kbd> next and previous issue <kbd>Esc</kbd> close
        </span>
        <ThemeChoice />
      </footer>
    </Orders>
  );
}

function RepositoryChoice({ live: { repositories }, chosen = "" }: { live: Live; chosen?: string }) {
  if (repositories.length < 2) return <span class="scope">{repositories[0]?.name}</span>;
  return (
    <select
      class="scope"
      aria-label="Repository"
      value={chosen}
      onChange={(event) => go({ repository: event.currentTarget.value })}
    >
      <option value="">All {repositories.length} repositories</option>
      {repositories.map(({ name }) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}

function Home({ live, place }: ViewProps) {
  useEffect(() => {
    addEventListener("keydown", obeyKey);
    return () => removeEventListener("keydown", obeyKey);
  }, []);
  return (
    <>
      {live.repositories.map(
        ({ name, problem }) => problem && <Problem key={name} about={name} failure={problem} />,
      )}
      <Needs live={live} />
      {live.repositories.flatMap(({ name, warnings }) =>
        warnings.map((text) => (
          <p key={name + text} class="notice">
            <b>{name}: </b>
            <Prose text={text} />
          </p>
        )),
      )}
      <Board live={live} place={place} />
    </>
  );
}
