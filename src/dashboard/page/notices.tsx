import type { ComponentChildren } from "preact";
import type { Failure } from "../wire.ts";

/** The loop's own sentences, which put commands and labels between backticks. */
export function Prose({ text = "" }: { text?: string }) {
  return <>{text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

export function Problem({ failure, about }: { failure: Omit<Failure, "code">; about?: string }) {
  return (
    <p class="notice bad" role="alert">
      {about && <b>{about}: </b>}
      <Prose text={failure.message} /> <Prose text={failure.hint} />
    </p>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <b>{title}</b>
      {children && <p>{children}</p>}
    </div>
  );
}

/** Stands in for what has not been read. */
export function Pending({ failure }: { failure?: Failure }) {
  return failure ? <Problem failure={failure} /> : <p class="pending">Loading…</p>;
}
