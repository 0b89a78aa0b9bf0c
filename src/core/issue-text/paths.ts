import type { Issue } from "../model/board.ts";
import { withoutComments } from "./visible.ts";

const MOST_PATHS = 50;
const LONGEST_PATH = 300;

/** Files that nearly every change touches or cites. Naming one says nothing about overlap. */
const SHARED =
  /^(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-(?:lock|workspace)\.yaml|.*\.lockb?|[jt]sconfig.*\.json|deno\.jsonc?|cargo\.toml|go\.(?:mod|sum)|pyproject\.toml|setup\.(?:py|cfg)|requirements.*\.txt|composer\.json|pom\.xml|build\.gradle(?:\.kts)?|.*\.csproj|(?:changelog|changes|agents|claude|contributing)\.md|\.gitignore|\.repo-ai\.json)$/i;

/** Without a folder, only these endings tell a file from `console.log` or `example.com`. */
const SOURCE_FILE =
  /^[^.].*\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|h|cc|cpp|hpp|cs|php|sh|sql|s?css|html|vue|svelte|mdx?|rst|txt|json|ya?ml|toml)$/i;

const PRODUCT_NAME = /^(?:node|next|nuxt|vue|react|express|three|d3|chart|nest|ember|angular)\.js$/i;

/** The files that an issue names. */
export function pathsOf({ title, body }: Pick<Issue, "title" | "body">): string[] {
  const words = withoutComments(`${title}\n${body}`).split(/[\s`"'“”‘’()<>,;*|]+/);
  const paths = words
    .filter((word) => word.length <= LONGEST_PATH && /[./\\]/.test(word))
    .map(asPath)
    .filter(isFile);
  return [...new Set(paths)].slice(0, MOST_PATHS).sort();
}

function asPath(word: string): string {
  return word
    .replace(/^https?:\/\/[^/]+\/[^/]+\/[^/]+\/blob\/[^/]+\//, "")
    .replace(/\\(?=[_[\]])/g, "")
    .replaceAll("\\", "/")
    .replace(/^\[|[\].:!?]+$/g, "")
    .replace(/(?::\d+){1,2}(?:-\d+)?$|#L\d.*$/, "")
    .replace(/^\.?\//, "");
}

function isFile(path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (path.includes(":") || path.includes("node_modules/") || SHARED.test(name) || PRODUCT_NAME.test(name))
    return false;
  return name === path ? SOURCE_FILE.test(name) : /\.[a-z]\w{0,9}$|^(?:Makefile|Dockerfile)$/i.test(name);
}
