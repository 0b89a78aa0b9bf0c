import type { Change } from "../model/basics.ts";
import { type ChangedFile, type FileVersion, pathsOf } from "./diff.ts";

// Every pattern ignores case, as the file systems of macOS and Windows do.
const AUTOMATION = /^\.github(\/(workflows|actions)(\/|$)|$)|(^|\/)action\.ya?ml$/i;
const LOOP_CONFIG = /^\.repo-ai(\.json$|\/|$)/i;
const AGENT_FILES = [
  /(^|\/)(agents?|claude|gemini|qwen|skill|copilot-instructions)(\.(local|override))?\.md$/i,
  /\.(instructions|prompt|chatmode|agent)\.md$/i,
  /(^|\/)\.(claude|claude-plugin|agents|codex|gemini|opencode|cursor|windsurf|clinerules|roo|continue)(\/|$)/i,
  /(^|\/)(\.mcp\.json|\.cursorrules|\.windsurfrules|\.aider\.conf\.yml|\.geminiignore|opencode\.jsonc?)$/i,
  /^\.github\/(instructions|prompts|agents|skills|chatmodes)\//i,
];

const PROSE = /\.(md|markdown|rst|adoc|asciidoc)$/i;
const NOTICE = /(^|\/)(readme|licen[cs]e|copying|notice|authors|contributors|changelog|changes)(\.txt)?$/i;
const DOCS_ASSET = /^docs?\/.*\.(png|jpe?g|gif|webp|txt)$/i;
const BUILD_INPUT = /(requirements|constraints|cmakelists)[^/]*\.txt$/i;
/** Prose in these folders is often read by a program or a model. */
const PROGRAM_INPUT =
  /(^|\/)(\.[^/]+|skills?|prompts?|agents?|commands|rules|templates?|fixtures?|testdata)\//i;

const LOCK_FILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb|go\.sum|packages\.lock\.json|[^/]+\.lock(file)?)$/i;
const GENERATED =
  /\.(min\.(js|css)|(js|css)\.map|pb\.go|generated\.\w+)$|_pb2(_grpc)?\.py$|(^|\/)(dist|__generated__)\//i;

/** Files that only a person may merge. A rename counts under both of its names. */
export function findProtectedFiles(files: ChangedFile[], isConfigured: (path: string) => boolean): string[] {
  const paths = files.flatMap(pathsOf).filter((path) => steersAutomation(path) || isConfigured(path));
  return capList([...new Set(paths)].toSorted());
}

/** One reviewer is enough only when every file is plainly documentation, before and after. */
export function tierOf(files: ChangedFile[]): Change["tier"] {
  const versions = files.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  return versions.length > 0 && versions.every(isDocumentation) ? "both" : "split";
}

export function isWorkflow(path: string): boolean {
  return /^\.github\/workflows(\/|$)/i.test(path);
}

export function isLockFile(path: string): boolean {
  return LOCK_FILE.test(path);
}

export function isGenerated(path: string): boolean {
  return GENERATED.test(path);
}

/** These lists go into the ledger, which has to stay small. */
export function capList(items: string[], most = 50): string[] {
  return items.length <= most
    ? items
    : [...items.slice(0, most - 1), `… and ${items.length - most + 1} more`];
}

function steersAutomation(path: string): boolean {
  return [AUTOMATION, LOOP_CONFIG, ...AGENT_FILES].some((pattern) => pattern.test(path));
}

function isDocumentation({ path, mode }: FileVersion): boolean {
  if (mode !== "100644" || steersAutomation(path) || BUILD_INPUT.test(path)) return false;
  if (PROGRAM_INPUT.test(path.replace(/^\.(github|changeset)\//, ""))) return false;
  return PROSE.test(path) || NOTICE.test(path) || DOCS_ASSET.test(path);
}
