import type { Sha } from "./basics.ts";

export interface CheckRecord {
  name: string;
  /** `excused`: it failed, as it does on the base. `skipped`: no changed file matches its paths. */
  state: "passed" | "excused" | "skipped";
  /** The step's fixer ran first. */
  fixed?: boolean;
}

export interface ShotStep {
  /** `click`, `hover`, `fill`, `select`, `press` or `wait`. */
  action: string;
  /** A Playwright selector, such as `#email` or `text=Save`. */
  target: string;
  /** The text to fill in, the option to select or the key to press. */
  text?: string;
}

/** A screenshot to take: open the route, take the steps, capture. */
export interface Shot {
  /** A path on the app, such as `/settings?tab=mail`. */
  route: string;
  /** A short caption. */
  title?: string;
  /** The name of the one preview that it is for. */
  preview?: string;
  steps?: ShotStep[];
}

/** One view, as the names of its files in the gallery. A side that could not be captured is absent. */
export interface Picture {
  caption: string;
  before?: string;
  after?: string;
}

/** A parentless commit of PNG files, which is on no branch. */
export interface Gallery {
  commit: Sha;
  pictures: Picture[];
}

/** What the loop itself saw of a commit. */
export interface Evidence {
  commit: Sha;
  checks?: CheckRecord[];
  /** What the agent declared. A later builder that declares nothing inherits it. */
  shots?: Shot[];
  gallery?: Gallery;
  /** Why something was not captured. */
  notes?: string[];
}
