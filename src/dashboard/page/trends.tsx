import type { Trend } from "../../core/seeing/trend.ts";
import { renderMinutes } from "../../core/time.ts";
import { renderUsd } from "../../core/usage.ts";
import { useRead } from "./client.ts";
import { percent, whole } from "./format.ts";
import type { Live } from "./live.ts";
import { Empty, Pending } from "./notices.tsx";
import { Link, type Place } from "./place.tsx";
import { Plot } from "./plot.tsx";
import { Table } from "./table.tsx";

const PERIODS = ["7", "30", "90"];

export function Trends({ live, place: { repository = "", days = "30" } }: { live: Live; place: Place }) {
  const lastTick = Math.max(...live.repositories.map(({ at = 0 }) => at));
  const { value, failure } = useRead<Trend>(`trend?${new URLSearchParams({ repository, days })}`, lastTick);
  return (
    <section>
      <div class="heading">
        <h2>Trends</h2>
        <nav aria-label="Period" class="tabs">
          {PERIODS.map((period) => (
            <Link key={period} to={{ days: period }} current={period === days}>
              {period} days
            </Link>
          ))}
        </nav>
      </div>
      {value ? <Figures {...value} /> : <Pending failure={failure} />}
    </section>
  );
}

function Figures({ total, daily }: Trend) {
  const { throughput, leadMinutes, spend, firstPassRate, roundsPerMerge, steppedIn } = total;
  if (throughput.pickedUp + throughput.merged + spend.byRoleAndModel.length === 0)
    return (
      <Empty title="No work in this period">Figures appear with the first issue that is picked up.</Empty>
    );
  const show = (value: number | null, render: (value: number) => string) =>
    value === null ? "–" : render(value);
  const tiles = [
    ["Merged", whole(throughput.merged), `${throughput.mergedPerDay.toFixed(1)} a day`],
    [
      "Median lead time",
      show(leadMinutes.median, renderMinutes),
      `90th percentile ${show(leadMinutes.p90, renderMinutes)}`,
    ],
    ["Spend", renderUsd(spend.usd), `${show(spend.usdPerMerge, renderUsd)} a merge`],
    [
      "First pass",
      show(firstPassRate, percent),
      `${show(roundsPerMerge, (rounds) => rounds.toFixed(1))} fix rounds a merge`,
    ],
    ["Needed a person", show(steppedIn.shareOfMerges, percent), `${whole(steppedIn.times)} times in all`],
  ];
  const series = (name: "merged" | "leadMinutes" | "usd") =>
    daily.map((day) => ({ at: day.at, value: day[name] }));
  return (
    <div class="stack">
      <ul class="tiles">
        {tiles.map(([name, figure, note]) => (
          <li key={name} class="panel">
            <span class="soft">{name}</span>
            <b class="figure">{figure}</b>
            <span class="soft">{note}</span>
          </li>
        ))}
      </ul>
      <div class="plots">
        <Plot title="Merges a day" points={series("merged")} render={whole} />
        <Plot title="Median lead time" points={series("leadMinutes")} render={renderMinutes} />
        <Plot title="Spend a day" points={series("usd")} render={renderUsd} />
      </div>
      <Table
        head={["Role", "Model", "Tasks", "Spend", "A merge"]}
        rows={spend.byRoleAndModel.map(({ role, model, tasks, usd, usdPerMerge }) => [
          role + model,
          role,
          model,
          whole(tasks),
          renderUsd(usd),
          show(usdPerMerge, renderUsd),
        ])}
      />
      <p class="soft">Days are UTC. On a subscription, dollars are estimates.</p>
    </div>
  );
}
