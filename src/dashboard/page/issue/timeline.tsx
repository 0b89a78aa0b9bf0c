import { stamp } from "../format.ts";
import { Empty, Prose } from "../notices.tsx";
import type { PanelProps } from "./panel.ts";

const LOOKS: Record<string, string> = {
  "task-started": "working",
  "task-ended": "review",
  "task-lapsed": "blocked",
  "handed-over": "held",
  "stepped-in": "held",
  ended: "ready",
};

export function Timeline({ issue: { spec, summary } }: PanelProps) {
  return (
    <>
      {summary.history.length === 0 && (
        <Empty title="No history">It begins when an agent picks the issue up.</Empty>
      )}
      <ol class="timeline">
        {summary.history.map(({ id, at, kind, text }) => (
          <li key={id} class={LOOKS[kind]}>
            <time dateTime={new Date(at).toISOString()}>{stamp(at)}</time>
            <span class="dot">
              <Prose text={text} />
            </span>
          </li>
        ))}
      </ol>
      {spec && (
        <details open>
          <summary>What was asked</summary>
          <p class="quote">{spec}</p>
        </details>
      )}
    </>
  );
}
