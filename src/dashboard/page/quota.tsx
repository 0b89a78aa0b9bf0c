import { percent, span, whole } from "./format.ts";
import type { Live } from "./live.ts";
import { Empty } from "./notices.tsx";
import { Link } from "./place.tsx";

const NAMES = { rest: "REST requests", graphql: "GraphQL points" };

/** The quota that runs out first. */
export function QuotaLeft({ live: { quotas } }: { live: Live }) {
  if (quotas.length === 0) return null;
  const share = Math.min(...quotas.map(({ left, limit }) => left / limit));
  return (
    <Link class="quota" to={{ view: "agents" }}>
      Quota {percent(share)} left
    </Link>
  );
}

export function Quotas({ live: { quotas, now } }: { live: Live }) {
  if (quotas.length === 0) return <Empty title="Not known yet">GitHub reports it with each reply.</Empty>;
  return (
    <ul class="tiles">
      {quotas.map(({ resource, left, limit, resetsAt }) => (
        <li key={resource + resetsAt} class="panel">
          <span class="soft">{NAMES[resource]}</span>
          <b class="figure">
            {whole(left)} <small>of {whole(limit)} left</small>
          </b>
          <progress aria-label={`${NAMES[resource]} left`} value={left} max={limit} />
          <span class="soft">
            {resetsAt > now ? `Refills in ${span(resetsAt - now)}` : "Has refilled since"}
          </span>
        </li>
      ))}
    </ul>
  );
}
