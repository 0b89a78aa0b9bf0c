import { useState } from "preact/hooks";
import type { RepositoryView } from "../wire.ts";
import { send } from "./client.ts";
import { span } from "./format.ts";
import type { Live } from "./live.ts";
import { Modal } from "./modal.tsx";
import { Empty, Problem, Prose } from "./notices.tsx";
import { OrderButton } from "./orders.tsx";
import { go, Link } from "./place.tsx";
import { useSubmit } from "./submit.ts";
import { Table } from "./table.tsx";

const LOOKS = { starting: "working", running: "ready", broken: "blocked" };

export function Repositories({ live: { repositories, now } }: { live: Live }) {
  const [leaving, setLeaving] = useState<string>();
  const { busy, failure, onSubmit } = useSubmit(async (data, form) => {
    // With no repository this view stands in for every other, and must not vanish as the first arrives.
    go({ view: "repositories" }, "replaceState");
    await send("POST", "repositories", { name: data.get("name") });
    form.reset();
  });
  return (
    <section>
      <div class="heading">
        <h2>
          Repositories <small>{repositories.length}</small>
        </h2>
        <form class="row" onSubmit={onSubmit}>
          <input
            name="name"
            aria-label="Repository to add"
            placeholder="owner/name"
            required
            autocapitalize="off"
          />
          <button type="submit" class="primary" aria-disabled={busy}>
            {busy ? "Adding…" : "Add"}
          </button>
        </form>
      </div>
      {failure && <Problem failure={failure} />}
      {repositories.length === 0 ? (
        <Empty title="Add your first repository">
          The dashboard clones it, and works on the issues that have the label <code>ai-ready</code>.
        </Empty>
      ) : (
        <Table
          head={["Repository", "State", "Needs you", "Agents", "Last tick", "Actions"]}
          rows={repositories.map((repository) => {
            const { name, needs, agents, at, paused, inCheckout } = repository;
            return [
              name,
              <Link key="name" class="title" to={{ view: "", repository: name }}>
                {name}
              </Link>,
              <State key="state" {...repository} now={now} />,
              needs.length,
              agents.length,
              at === undefined ? "none yet" : `${span(now - at)} ago`,
              <span key="actions" class="row">
                {at !== undefined && !paused && <OrderButton verb="pause" repository={name} />}
                {at !== undefined && <OrderButton verb="resume" repository={name} />}
                {!inCheckout && (
                  <button type="button" onClick={() => setLeaving(name)}>
                    Remove
                  </button>
                )}
              </span>,
            ];
          })}
        />
      )}
      {leaving && <Removal name={leaving} onClose={() => setLeaving(undefined)} />}
    </section>
  );
}

function State({ state, paused, problem, now }: RepositoryView & { now: number }) {
  const retry =
    problem?.retryAt && problem.retryAt > now && `The next try is in ${span(problem.retryAt - now)}.`;
  return (
    <>
      <span class={`dot ${paused ? "held" : LOOKS[state]}`}>{paused ? "paused" : state}</span>
      {problem && (
        <p class="soft">
          <Prose text={problem.message} /> <Prose text={problem.hint} /> {retry}
        </p>
      )}
    </>
  );
}

function Removal({ name, onClose }: { name: string; onClose(): void }) {
  const { busy, failure, onSubmit } = useSubmit(() => send("DELETE", `repositories/${name}`).then(onClose));
  return (
    <Modal class="ask" label={`Remove ${name}`} onClose={onClose}>
      <form onSubmit={onSubmit}>
        <h2>Remove {name}</h2>
        <p class="soft">
          Its agents stop, and their work is kept. Its issues and pull requests stay on GitHub.
        </p>
        {failure && <Problem failure={failure} />}
        <div class="row">
          <button type="submit" class="primary" aria-disabled={busy}>
            {busy ? "Removing…" : "Remove"}
          </button>
          <button type="button" onClick={onClose}>
            Cancel
          </button>
        </div>
      </form>
    </Modal>
  );
}
