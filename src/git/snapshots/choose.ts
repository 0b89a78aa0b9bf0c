import { LoopError } from "../../core/errors.ts";
import type { Save } from "./model.ts";

/** The snapshots that an issue's number, a workspace's name, an id or the end of an id stands for. */
export function selectSnapshots(saves: Save[], target: string): Save[] {
  const named = saves.filter(({ workspace }) => workspace === target);
  if (named.length > 0) return named;
  const issue = /^#?(\d+)$/.exec(target)?.[1];
  const isId = (id: string) => [id, id.split("/")[1], id.slice(-8)].includes(target);
  return saves.filter(
    ({ id, workspace }) => isId(id) || (issue && `${workspace}-`.startsWith(`ai-${issue}-`)),
  );
}

/** The newest of them. One that the loop took of a workspace with no work in it is the last resort. */
export function chooseSnapshot(saves: Save[], target: string): Save {
  const selected = selectSnapshots(saves, target);
  const isBlank = ({ notes, cause }: Save) =>
    notes.unchanged && ["task", "reset", "repair"].includes(cause ?? "");
  const chosen = selected.find((save) => !isBlank(save)) ?? selected[0];
  if (chosen) return chosen;
  throw new LoopError("no-save", `There is no snapshot of ${target} in this checkout.`, {
    hint: "Snapshots stay for 30 days on the machine that did the work: `repo-ai workspace snapshots`.",
  });
}
