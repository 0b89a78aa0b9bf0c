const STEPS = new Map([
  ["j", 1],
  ["k", -1],
]);

/** The board's shortcuts. They only move the focus. */
export function obeyKey(event: KeyboardEvent): void {
  const busy = (event.target as Element).closest("input, textarea, select, dialog");
  if (busy || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = STEPS.get(event.key);
  if (step) {
    const links = [...document.querySelectorAll<HTMLElement>("a.issue")];
    links[links.indexOf(event.target as HTMLElement) + step]?.focus();
  } else if (event.key === "/") {
    event.preventDefault();
    document.querySelector<HTMLElement>("[type=search]")?.focus();
  }
}
