import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** Everything that chooses what is shown. It lives in the address, so a view can be kept and shared. */
export type Place = Partial<
  Record<"view" | "repository" | "q" | "column" | "label" | "issue" | "tab" | "days", string>
>;

const here = (): Place => Object.fromEntries(new URLSearchParams(location.search));

function addressOf(change: Place): string {
  const query = new URLSearchParams(Object.entries({ ...here(), ...change }).filter(([, value]) => value));
  return query.size > 0 ? `?${query}` : location.pathname;
}

export function go(change: Place, how: "pushState" | "replaceState" = "pushState"): void {
  history[how](null, "", addressOf(change));
  dispatchEvent(new PopStateEvent("popstate"));
}

export function usePlace(): Place {
  const [place, setPlace] = useState(here);
  useLayoutEffect(() => {
    const follow = () => setPlace(here());
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, []);
  return place;
}

interface LinkProps {
  to: Place;
  class?: string;
  current?: boolean;
  children: ComponentChildren;
}

export function Link({ to, current, ...rest }: LinkProps) {
  const follow = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(to);
  };
  return <a href={addressOf(to)} aria-current={current ? "page" : undefined} onClick={follow} {...rest} />;
}

/** A check's address is written by whoever posted the check. */
export function Outside({ url, ...rest }: { url?: string; class?: string; children: ComponentChildren }) {
  return /^https?:\/\//.test(url ?? "") ? (
    <a href={url} target="_blank" rel="noreferrer" {...rest} />
  ) : (
    <span {...rest} />
  );
}
