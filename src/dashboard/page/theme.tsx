import { useState } from "preact/hooks";
import { capital } from "./format.ts";

const KEY = "repo-ai theme";
const THEMES = ["system", "light", "dark"];

export function applyTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? "system";
}

export function ThemeChoice() {
  const [theme, setTheme] = useState(document.documentElement.dataset.theme);
  const choose = (chosen: string) => {
    localStorage.setItem(KEY, chosen);
    applyTheme();
    setTheme(chosen);
  };
  return (
    <select aria-label="Theme" value={theme} onChange={(event) => choose(event.currentTarget.value)}>
      {THEMES.map((name) => (
        <option key={name} value={name}>
          {capital(name)} theme
        </option>
      ))}
    </select>
  );
}
