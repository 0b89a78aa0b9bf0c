import type { Config } from "../../core/model/config.ts";
import { namesOf } from "../../core/routes/catalogue.ts";
import { findPlanSlip, listPlanCommands } from "../check/find-slip.ts";
import { type Explanation, nearest, reveal } from "./explain.ts";

const LOGIN = /^@?[\w-]+(\[bot\])?$/;

/** What a shell takes for part of a word, and a reader for a space or for nothing. */
const UNSEEN = /(?![ \n\t])[\p{Cc}\p{Zs}\u200b\ufeff]/u;

/**
 * Values that fit the schema and would fail quietly: nobody is assigned under a mistyped login, and a check
 * that cannot start fails on the base too, and so is waived.
 */
export function findSlip(config: Config): (Explanation & { path: (string | number)[] }) | undefined {
  for (const key of ["humanUser", "agentUser"] as const) {
    const login = config[key];
    if (login && !LOGIN.test(login)) {
      return {
        path: [key],
        problem: `"${key}" is "${reveal(login)}", which is not a GitHub login`,
        hint: "Write one login, as it is in the address of that user's profile.",
      };
    }
  }
  const single = (["checkCommand", "installCommand"] as const).map((key): [string[], string] => [
    [key],
    config[key] ?? "",
  ]);
  for (const [path, command] of [...single, ...listPlanCommands(config)]) {
    const [sign] = UNSEEN.exec(command) ?? [];
    if (sign) {
      return {
        path,
        problem: `"${path.at(-1)}" holds the invisible character ${reveal(sign)}`,
        hint: "Type the command again, with plain spaces.",
      };
    }
  }
  return undefined;
}

/** A repository can add roles, so the schema cannot tell a misspelt one. */
export function findUnknownRole(config: Config, ownRoles: string[]): ReturnType<typeof findSlip> {
  const roles = [...namesOf(undefined, "roles"), ...ownRoles];
  const tables: [path: string[], table: object | false | undefined, known: string[]][] = [
    [["env"], config.env, [...roles, "check", "install"]],
    [["engine", "models"], "models" in config.engine && config.engine.models, roles],
    [["roleEngines"], config.roleEngines, roles],
  ];
  for (const [path, table, known] of tables) {
    const key = Object.keys(table || {}).find((name) => !known.includes(name));
    if (key === undefined) continue;
    const meant = nearest(key, known);
    return {
      path: [...path, key],
      problem: `"${[...path, reveal(key)].join(".")}" names no role`,
      hint: meant ? `Did you mean "${meant}"?` : "`repo-ai roles list` names them.",
    };
  }
  return findPlanSlip(config);
}
