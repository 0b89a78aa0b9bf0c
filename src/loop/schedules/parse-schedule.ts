import { isMap, isNode, isScalar, parseDocument } from "yaml";
import { LoopError } from "../../core/errors.ts";
import type { Schedule } from "../../core/model/schedule.ts";
import { LIMITS } from "../../core/text.ts";
import { reveal } from "../config/explain.ts";
import { FRONT_MATTER } from "../config/front-matter.ts";
import { fileOfSchedule } from "./files.ts";
import { checkName, DEFAULTS, isSetting, SETTINGS, type Settings } from "./settings.ts";

/** Markdown with YAML front matter: the settings, then the text. */
export function parseSchedule(name: string, source: string): Schedule {
  const text = source.replace(/\r\n?/g, "\n");
  const refuse = (offset: number, problem: string, hint: string) => {
    const line = text.slice(0, offset).split("\n").length;
    return new LoopError("schedule-invalid", `${fileOfSchedule(name)}, line ${line}: ${problem}.`, {
      hint,
      usage: true,
    });
  };
  const misnamed = checkName(name);
  if (misnamed) throw refuse(0, misnamed.problem, misnamed.hint);

  const [whole, opening = "", yaml = ""] = FRONT_MATTER.exec(text) ?? [];
  if (!whole) throw refuse(0, "the settings are missing", "Put them first, between two lines of ---.");
  const { contents, errors } = parseDocument(yaml, { schema: "failsafe", prettyErrors: false });
  if (errors[0]) throw refuse(opening.length + errors[0].pos[0], errors[0].message, QUOTE_IT);

  let settings: Partial<Settings> = {};
  for (const { key, value } of isMap(contents) ? contents.items : []) {
    const setting = String(key);
    const offset = opening.length + (key?.range[0] ?? 0);
    if (!isSetting(setting))
      throw refuse(
        offset,
        `"${reveal(setting)}" is not a setting`,
        `Use one of: ${Object.keys(SETTINGS).join(", ")}.`,
      );
    if (setting === "title" && isScalar(value) && value.type === "PLAIN" && /^\S/.test(value.comment ?? ""))
      throw refuse(
        offset,
        "the title is cut short by a #, which starts a comment",
        "Put the title in quotes.",
      );
    const read = SETTINGS[setting](isNode(value) ? value.toJSON() : "");
    if ("problem" in read) throw refuse(offset, read.problem, read.hint);
    settings = { ...settings, [setting]: read.value };
  }

  const { cron, title } = settings;
  for (const missing of ["cron", "title"] as const) {
    const below = text.slice(whole.length).search(new RegExp(`^${missing}:`, "m"));
    if (!settings[missing] && below >= 0)
      throw refuse(
        whole.length + below,
        `"${missing}" stands below the --- that ends the settings`,
        "Put all settings between the first two lines of ---.",
      );
  }
  if (!cron) throw refuse(0, '"cron" is missing', 'Add a line such as: cron: "0 9 * * 1"');
  if (!title) throw refuse(0, '"title" is missing', "Add a line such as: title: Update the dependencies");
  const body = text.slice(whole.length).trim();
  if (body.length > LIMITS.postedBody)
    throw refuse(
      whole.length,
      `the text has ${body.length} characters`,
      `Shorten it to ${LIMITS.postedBody}.`,
    );
  return { name, ...DEFAULTS, ...settings, cron, title, body };
}

const QUOTE_IT = "Write one `key: value` a line, and quote a value that starts with * or { or holds a colon.";
