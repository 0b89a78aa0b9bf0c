import { useEffect } from "preact/hooks";
import { useRead } from "../client.ts";
import { capital } from "../format.ts";
import { Empty, Pending } from "../notices.tsx";
import type { PanelProps } from "./panel.ts";

const SIDES = ["before", "after"] as const;

/** An `img` cannot send the token. */
const asAddress = async (response: Response) => URL.createObjectURL(await response.blob());

export function Screenshots({ path, issue: { evidence } }: PanelProps) {
  const { gallery, notes = [] } = evidence ?? {};
  return (
    <>
      {!gallery && (
        <Empty title="No screenshots">
          They are taken when a change touches one of the config's previews.
        </Empty>
      )}
      {gallery?.pictures.map((picture, index) => (
        <div key={`${gallery.commit}:${index}`}>
          <h3>{picture.caption}</h3>
          <div class="picture">
            {SIDES.map(
              (side) =>
                picture[side] && (
                  <Shot
                    key={side}
                    side={capital(side)}
                    caption={picture.caption}
                    path={`${path}/screenshots/${encodeURIComponent(picture[side])}`}
                  />
                ),
            )}
          </div>
        </div>
      ))}
      {notes.map((note) => (
        <p key={note} class="notice">
          {note}
        </p>
      ))}
    </>
  );
}

function Shot({ side, caption, path }: { side: string; caption: string; path: string }) {
  const { value: address, failure } = useRead(path, undefined, asAddress);
  useEffect(() => () => address && URL.revokeObjectURL(address), [address]);
  return (
    <figure>
      <figcaption>{side}</figcaption>
      {address ? (
        <a href={address} target="_blank" rel="noreferrer">
          <img class="panel" src={address} alt={`${side}: ${caption}`} />
        </a>
      ) : (
        <Pending failure={failure} />
      )}
    </figure>
  );
}
