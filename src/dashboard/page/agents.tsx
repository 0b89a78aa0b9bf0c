import { span } from "./format.ts";
import { itemAt, keyOf, type Live, nameOf } from "./live.ts";
import { Empty } from "./notices.tsx";
import { Link } from "./place.tsx";
import { Quotas } from "./quota.tsx";
import { Table } from "./table.tsx";

export function Agents({ live }: { live: Live }) {
  const agents = live.repositories.flatMap(({ name, agents }) =>
    agents.map((agent) => ({ ...agent, repository: name })),
  );
  const workerOf = (task: string) =>
    live.workers.find(({ tasks }) => tasks.some(({ id }) => id === task))?.id;
  return (
    <>
      <section>
        <h2>
          Agents at work <small>{agents.length}</small>
        </h2>
        {agents.length === 0 ? (
          <Empty title="No agent is running">The board says what each issue waits for.</Empty>
        ) : (
          <Table
            head={["Issue", "Role", "Agent", "Worker", "Running for", "Latest step"]}
            rows={agents.map((agent) => [
              agent.task,
              <Link key="issue" class="title" to={{ issue: keyOf(agent), tab: "log" }}>
                <small>{nameOf(live, agent)}</small>{" "}
                <bdi>{itemAt(live, agent.repository, agent.number)?.title}</bdi>
              </Link>,
              agent.role,
              agent.name,
              workerOf(agent.task) ?? "none of these",
              span(live.now - agent.since),
              <span key="step" class="activity">
                {agent.activity}
              </span>,
            ])}
          />
        )}
      </section>
      <section>
        <h2>
          Workers <small>{live.workers.length}</small>
        </h2>
        {live.workers.length === 0 ? (
          <Empty title="No worker is connected">
            Nothing starts until one is. Run <code>repo-ai worker</code>.
          </Empty>
        ) : (
          <Table
            head={["Worker", "Slots in use", "Roles", "Engines", "Repositories"]}
            rows={live.workers.map(({ id, slots, tasks, takes }) => [
              id,
              <b key="id">{id}</b>,
              <span key="slots" class="row">
                <progress aria-label={`Slots in use on ${id}`} value={tasks.length} max={slots} />{" "}
                {tasks.length} of {slots}
              </span>,
              ...[takes.roles, takes.engines, takes.repositories].map((list) => list?.join(", ") ?? "any"),
            ])}
          />
        )}
      </section>
      <section>
        <h2>GitHub quota</h2>
        <Quotas live={live} />
      </section>
    </>
  );
}
