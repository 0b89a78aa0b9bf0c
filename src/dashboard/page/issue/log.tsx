import { useLayoutEffect, useRef } from "preact/hooks";
import type { LogLine } from "../../wire.ts";
import { clock } from "../format.ts";
import { Empty, Pending, Problem } from "../notices.tsx";
import { useStream } from "../stream.ts";
import type { PanelProps } from "./panel.ts";

const MOST_LINES = 2000;
/** Pixels from the end within which the reader is taken to be following. */
const NEAR_END = 40;

function append(lines: LogLine[] | undefined, fresh: LogLine[]): LogLine[] {
  return lines && fresh.length === 0 ? lines : [...(lines ?? []), ...fresh].slice(-MOST_LINES);
}

export function Log({ path, item }: PanelProps) {
  const { value: lines, failure } = useStream(`${path}/log`, append);
  const box = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (lines && following.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [lines]);
  const noteScroll = ({ currentTarget }: { currentTarget: HTMLElement }) => {
    following.current =
      currentTarget.scrollHeight - currentTarget.scrollTop - currentTarget.clientHeight < NEAR_END;
  };

  if (!lines) return <Pending failure={failure} />;
  if (lines.length === 0)
    return <Empty title="No log here">It appears when an agent of this dashboard starts on the issue.</Empty>;
  return (
    <>
      {failure && <Problem failure={failure} />}
      {lines.length === MOST_LINES && (
        <p class="soft">
          These are the latest entries. <code>repo-ai logs {item.number}</code> has them all.
        </p>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div ref={box} class="panel log" role="log" aria-label="Agent log" tabIndex={0} onScroll={noteScroll}>
        {lines.map(({ task, role, index, at, text }) => (
          <p key={`${task}:${index}`}>
            <span class="soft">
              {clock(at)} {role}
            </span>
            <span>{text}</span>
          </p>
        ))}
      </div>
    </>
  );
}
