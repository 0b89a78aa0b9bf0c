import { LoopError } from "../../core/errors.ts";
import type { Context } from "../context.ts";
import type { SendOptions, Variables } from "../transport/api.ts";
import { Outage } from "../transport/failures.ts";
import { type GraphqlError, type GraphqlReply, renderErrors } from "../transport/reply.ts";

const OPTIONAL_LINE = /^.*# optional (\w+)$/gm;

/** A selection that older Enterprise Servers lack. It is left out once a server has said so. */
export function optional(field: string, selection: string): string {
  return `\n${selection.replace(/\s+/g, " ")} # optional ${field}\n`;
}

/** A read whose errors all have a path, so that the caller can tell which parts to trust. */
export async function queryParts<T>(
  context: Context,
  document: string,
  variables: Variables,
  options?: SendOptions,
): Promise<GraphqlReply<T>> {
  const sent = document.replace(OPTIONAL_LINE, (line, field) =>
    context.missingFields.has(field) ? "" : line,
  );
  const reply = await context.api.query<T>(sent, variables, options);
  if (reply.errors.length === 0) return reply;

  const missing = [...sent.matchAll(OPTIONAL_LINE)]
    .map(([, field = ""]) => field)
    .filter((field) => reply.errors.some((error) => isLacking(field, error)));
  if (missing.length > 0) {
    for (const field of missing) context.missingFields.add(field);
    return queryParts(context, document, variables, options);
  }
  if (reply.errors.some(({ path, message }) => !path || isUnknownField(message)))
    throw readFailure(reply.errors);
  return reply;
}

function isLacking(field: string, { message, type, path }: GraphqlError): boolean {
  // Issue types belong to the organization, which a token for one repository may not be allowed to read.
  const isWithheld = field === "issueType" && type === "FORBIDDEN" && path?.includes(field);
  return isWithheld || message.includes(`Field '${field}' doesn't exist`);
}

/** A read that is of use only whole. */
export async function queryWhole<T>(context: Context, document: string, variables: Variables): Promise<T> {
  const { data, errors } = await queryParts<T>(context, document, variables);
  if (!data || errors.length > 0) throw readFailure(errors);
  return data;
}

export async function queryRepository<T>(context: Context, operation: string, selection: string): Promise<T> {
  const { repository } = await queryWhole<{ repository: T }>(
    context,
    `query ${operation}($owner: String!, $name: String!) { repository(owner: $owner, name: $name) { ${selection} } }`,
    context.repo,
  );
  return repository;
}

export function readFailure(errors: GraphqlError[]): LoopError {
  const detail = renderErrors(errors);
  const forbidden = errors.find(({ type }) => type === "FORBIDDEN" || type === "INSUFFICIENT_SCOPES");
  if (forbidden) {
    const what =
      forbidden.path?.findLast((step) => typeof step === "string" && step !== "nodes") ?? "the board";
    return new LoopError("token-cannot-read", `The token may not read ${what}: ${detail}`, {
      hint:
        "Use `gh auth login`, a classic token with the repo scope, or an App that can read checks, " +
        "statuses and Actions. A fine-grained token cannot read a private repository's checks.",
    });
  }
  if (isUnknownField(detail)) {
    return new LoopError("server-too-old", `This GitHub server lacks something that is needed: ${detail}`, {
      hint: "Upgrade GitHub Enterprise Server to a supported release.",
    });
  }
  const tooBig = /time(d )?out|resource limits|went wrong while executing/i.test(detail);
  return new Outage(tooBig ? "overloaded" : "broken", detail);
}

function isUnknownField(message: string): boolean {
  return message.includes("doesn't exist on type");
}
