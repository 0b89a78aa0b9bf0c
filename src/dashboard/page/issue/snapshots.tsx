import type { SnapshotView } from "../../wire.ts";
import { useRead } from "../client.ts";
import { stamp } from "../format.ts";
import { Empty, Pending } from "../notices.tsx";
import { Table } from "../table.tsx";
import type { PanelProps } from "./panel.ts";

export function Snapshots({ path, repository }: PanelProps) {
  const { value, failure } = useRead<SnapshotView[]>(`${path}/snapshots`, repository.at);
  if (!value) return <Pending failure={failure} />;
  if (value.length === 0)
    return (
      <Empty title="No snapshots on this machine">
        One is taken before a workspace's files could be lost.
      </Empty>
    );
  return (
    <>
      <Table
        head={["Taken", "Why", "Commit", "Kept until", "Id"]}
        rows={value.map(({ id, takenAt, keptUntil, cause, head, message }) => [
          id,
          stamp(takenAt),
          [cause, message].filter(Boolean).join(": "),
          head?.slice(0, 7) ?? "damaged",
          stamp(keptUntil),
          <code key="id">{id}</code>,
        ])}
      />
      <p class="soft">
        <code>repo-ai workspace restore &lt;id&gt;</code> puts one back.
      </p>
    </>
  );
}
