import type { Hunk } from "../../../core/change/diff.ts";
import type { DiffView } from "../../wire.ts";
import { useRead } from "../client.ts";
import { Empty, Pending } from "../notices.tsx";
import { Outside } from "../place.tsx";
import type { PanelProps } from "./panel.ts";

const LOOKS: Record<string, string> = { "+": "added", "-": "removed" };

export function Diff({ path, repository, item: { pull }, issue }: PanelProps) {
  const { value, failure } = useRead<DiffView>(`${path}/diff`, issue.head);
  const elsewhere = pull && <Outside url={`${repository.url}/pull/${pull}/files`}>See it on GitHub</Outside>;
  if (failure?.code === "no-diff") return <Empty title={failure.message}>{elsewhere}</Empty>;
  if (!value) return <Pending failure={failure} />;
  return (
    <>
      {value.files.map(({ path, from, added, removed, cut, hunks }) => (
        <details key={path} class="panel diff" open>
          <summary>
            <bdi>{from ? `${from} → ${path}` : path}</bdi>{" "}
            <small>
              +{added} −{removed}
            </small>
          </summary>
          {hunks.map((hunk) => (
            <Lines key={hunk.header} {...hunk} />
          ))}
          {hunks.length === 0 && (
            <p class="soft">{cut ? <>Too long to show. {elsewhere}</> : "No text to show."}</p>
          )}
        </details>
      ))}
      {value.files.length === 0 && <Empty title="It changes nothing" />}
      {value.more > 0 && (
        <p class="soft">
          And {value.more} more files. {elsewhere}
        </p>
      )}
    </>
  );
}

function Lines({ header, start, lines }: Hunk) {
  let number = start;
  return (
    <>
      <div class="hunk">{header}</div>
      {lines.map((line, index) => (
        <div key={index} class={LOOKS[line.charAt(0)]} data-line={/^[ +]/.test(line) ? number++ : undefined}>
          {line}
        </div>
      ))}
    </>
  );
}
