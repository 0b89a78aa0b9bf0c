import { Empty } from "../notices.tsx";
import { Outside } from "../place.tsx";
import type { PanelProps } from "./panel.ts";

const LOOKS: Record<string, string> = {
  pass: "ready",
  "pass-notes": "working",
  changes: "blocked",
  passed: "ready",
  pending: "working",
  failed: "blocked",
};

export function Verdicts({ issue: { verdicts, checks } }: PanelProps) {
  return (
    <>
      {verdicts.length === 0 && (
        <Empty title="No verdicts">
          They appear as reviews end. Those that this dashboard did not see are on the pull request.
        </Empty>
      )}
      {verdicts.map(({ id, role, verdict, summary, findings, commit, current }) => (
        <article key={id} class={`panel verdict ${current ? LOOKS[verdict] : ""}`}>
          <h3 class="dot">
            {role}: {verdict}{" "}
            <small>
              {commit.slice(0, 7)}
              {!current && ", no longer holds"}
            </small>
          </h3>
          <p class="words">{summary}</p>
          <ul>
            {findings.map(({ message, path, line, severity }, index) => (
              <li key={index} class="quote">
                {severity && <span class="tag">{severity}</span>}{" "}
                {path && (
                  <code>
                    {path}
                    {line && `:${line}`}
                  </code>
                )}{" "}
                {message}
              </li>
            ))}
          </ul>
        </article>
      ))}
      {checks.length > 0 && (
        <div class="panel verdict">
          <h3>Checks</h3>
          <ul>
            {checks.map(({ name, state, url }, index) => (
              <li key={index} class={`dot ${LOOKS[state]}`}>
                <Outside url={url}>{name}</Outside> <small>{state}</small>
              </li>
            ))}
          </ul>
        </div>
      )}
    </>
  );
}
