import { ISSUES, UNCLEAR } from "./issues.ts";
import { testFile } from "./project.ts";

/** What a builder does in one task. */
export interface Work {
  role: "implement" | "fix" | "resolve-conflicts";
  issue: number;
  /** The model does this work only when its prompt holds these words, so they must really have reached it. */
  cue: string;
  summary: string;
  /** The test file that it runs before answering. */
  runs: string;
  files: Record<string, string>;
}

export const UNESCAPED = "`url` and `text` reach the HTML unescaped, so either can inject a script.";

const slugify = (kept: string) => `export function slugify(text) {
  const plain = text.normalize("NFD").replace(/\\p{Mark}/gu, "");
  return plain.toLowerCase().replace(/[^${kept}]+/g, "-");
}
`;

const truncate = (cut: string) => `export function truncate(text, length) {
  return text.length > length ? ${cut} + "…" : text;
}
`;

export const WORK: Work[] = [
  {
    role: "implement",
    issue: UNCLEAR.number,
    cue: UNCLEAR.body,
    summary: "Added titleCase(). The script does the same whatever the answer.",
    runs: "test/title-case.test.js",
    files: {
      "src/title-case.js":
        "export const titleCase = (text) => text.replace(/\\b\\w/g, (first) => first.toUpperCase());\n",
      "test/title-case.test.js": testFile("titleCase", "title-case", [["titleCase('one two')", "One Two"]]),
    },
  },
  {
    role: "implement",
    issue: ISSUES.clean,
    cue: "Count the words",
    summary: "Added wordCount(), with tests.",
    runs: "test/word-count.test.js",
    files: {
      "src/word-count.js": "export const wordCount = (text) => text.match(/\\S+/g)?.length ?? 0;\n",
      "test/word-count.test.js": testFile("wordCount", "word-count", [
        ["wordCount('one  two')", 2],
        ["wordCount('')", 0],
      ]),
    },
  },
  {
    role: "implement",
    issue: ISSUES.sentBack,
    cue: "Render an HTML link",
    summary: "Added link().",
    runs: "test/link.test.js",
    files: {
      "src/link.js": `export const link = (url, text) => \`<a href="\${url}">\${text}</a>\`;\n`,
      "test/link.test.js": testFile("link", "link", [["link('/', 'Home')", '<a href="/">Home</a>']]),
    },
  },
  {
    role: "fix",
    issue: ISSUES.sentBack,
    cue: UNESCAPED,
    summary: "Both arguments are now escaped.",
    runs: "test/link-escaping.test.js",
    files: {
      "src/link.js": `const escape = (text) => text.replace(/[&<>"]/g, (sign) => \`&#\${sign.charCodeAt(0)};\`);

export const link = (url, text) => \`<a href="\${escape(url)}">\${escape(text)}</a>\`;
`,
      "test/link-escaping.test.js": testFile("link", "link", [
        ["link('/', '<b>')", '<a href="/">&#60;b&#62;</a>'],
      ]),
    },
  },
  {
    role: "implement",
    issue: ISSUES.redCi,
    cue: "Café should become cafe",
    summary: "slugify() now drops accents.",
    runs: "test/accents.test.js",
    files: {
      "src/slugify.js": slugify("a-z"),
      "test/accents.test.js": testFile("slugify", "slugify", [["slugify('Café crème')", "cafe-creme"]]),
    },
  },
  {
    role: "fix",
    issue: ISSUES.redCi,
    cue: "top-10-tips",
    summary: "Slugs keep their digits again.",
    runs: "test/slugify.test.js",
    files: { "src/slugify.js": slugify("a-z0-9") },
  },
  {
    role: "implement",
    issue: ISSUES.conflict,
    cue: "show that it cut something",
    summary: "Cut text now ends with an ellipsis.",
    runs: "test/ellipsis.test.js",
    files: {
      "src/truncate.js": truncate("text.slice(0, length - 1)"),
      "test/ellipsis.test.js": testFile("truncate", "truncate", [
        ["truncate('one two three', 8)", "one two…"],
      ]),
    },
  },
  {
    role: "resolve-conflicts",
    issue: ISSUES.conflict,
    cue: "src/truncate.js",
    summary: "Kept both changes.",
    runs: "test/trailing-space.test.js",
    files: { "src/truncate.js": truncate("text.slice(0, length - 1).trimEnd()") },
  },
  {
    role: "implement",
    issue: ISSUES.dependent,
    cue: "200 words a minute",
    summary: "Built readingTime() on wordCount().",
    runs: "test/reading-time.test.js",
    files: {
      "src/reading-time.js": `import { wordCount } from "./word-count.js";

export const readingTime = (text) => Math.ceil(wordCount(text) / 200);
`,
      "test/reading-time.test.js": testFile("readingTime", "reading-time", [
        ["readingTime('word '.repeat(201))", 2],
      ]),
    },
  },
];
