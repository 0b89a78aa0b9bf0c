import { LoopError } from "../../core/errors.ts";
import { LABELS } from "../../core/labels.ts";
import type { Repository } from "../../core/model/board.ts";
import type { Context } from "../context.ts";
import {
  MERGE_SETTINGS,
  PROTECTION,
  parseBranchRules,
  type RawMergeSettings,
  type RawProtection,
  type RawRule,
  RULES,
} from "./branch-rules.ts";
import { BASE_CHECKS, type RawCommit, readBaseChecks } from "./checks.ts";
import { type Page, readList, selectList } from "./lists.ts";

const LABEL_NAMES = Object.keys(LABELS);

/** Labels are asked for by name, because a repository may have thousands. */
export const REPOSITORY = `
  id nameWithOwner url isArchived isPrivate viewerPermission owner { __typename id login } ${MERGE_SETTINGS}
  defaultBranchRef { id name ${PROTECTION} ${selectList(RULES)} target { ... on Commit { ${BASE_CHECKS} } } }
  ${LABEL_NAMES.map((name, at) => `label${at}: label(name: "${name}") { id }`).join(" ")}`;

export interface RawRepository extends RawMergeSettings {
  id: string;
  nameWithOwner: string;
  url: string;
  isArchived: boolean;
  isPrivate: boolean;
  /** Null for an App. */
  viewerPermission: string | null;
  owner: { __typename: string; id: string; login: string };
  defaultBranchRef: {
    id: string;
    name: string;
    refUpdateRule: RawProtection | null;
    rules: Page<RawRule> | null;
    target: RawCommit;
  } | null;
  [label: `label${number}`]: { id: string } | null;
}

export async function readRepository(
  context: Context,
  raw: RawRepository,
  login: string,
): Promise<Omit<Repository, "releaseGated">> {
  const base = usableBase(raw, login);
  const [{ checks }, rules] = await Promise.all([
    readBaseChecks(context, base.target),
    base.rules ? readList(context, RULES, base.id, base.rules) : [],
  ]);
  rememberIds(context, raw, base.name);
  return {
    id: raw.id,
    name: raw.nameWithOwner,
    url: raw.url,
    ...(raw.isPrivate && { private: true }),
    ...(raw.owner.__typename === "User" && { ownerUser: raw.owner.login }),
    base: { name: base.name, head: base.target.oid, checks },
    rules: parseBranchRules(raw, base.refUpdateRule, rules),
    labels: LABEL_NAMES.filter((_, at) => raw[`label${at}`]),
  };
}

export function repositoryMissing({ repo }: Context): LoopError {
  const name = `${repo.owner}/${repo.name}`;
  return new LoopError("repository-missing", `GitHub has no repository ${name} that this token can see.`, {
    hint: "Check `git remote get-url origin` and GH_REPO, and that the token has access to the repository.",
  });
}

function usableBase(raw: RawRepository, login: string): NonNullable<RawRepository["defaultBranchRef"]> {
  const name = raw.nameWithOwner;
  if (raw.isArchived) {
    throw new LoopError("repository-archived", `${name} is archived, so nothing can be written to it.`, {
      hint: `Run \`gh repo unarchive ${name}\`.`,
    });
  }
  if (raw.viewerPermission && !["ADMIN", "MAINTAIN", "WRITE"].includes(raw.viewerPermission)) {
    throw new LoopError("token-cannot-write", `${login} has no write access to ${name}.`, {
      hint: "Run `gh auth login` as someone who has, or set GH_TOKEN to their token.",
    });
  }
  if (!raw.defaultBranchRef) {
    throw new LoopError("repository-empty", `${name} has no commits yet.`, {
      hint: "Push a first commit: `git push --set-upstream origin HEAD`.",
    });
  }
  return raw.defaultBranchRef;
}

/** Mutations name things by id, and knowing the ids saves a request before each. */
function rememberIds({ cache: { data } }: Context, raw: RawRepository, base: string): void {
  data.repositoryId = raw.id;
  data.defaultBranch = base;
  if (raw.owner.__typename === "User") data.userIds[raw.owner.login.toLowerCase()] = raw.owner.id;
  for (const [at, name] of LABEL_NAMES.entries()) {
    const label = raw[`label${at}`];
    if (label) data.labelIds[name] = label.id;
    else delete data.labelIds[name];
  }
}
