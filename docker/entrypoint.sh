#!/bin/sh
# The agent CLIs take their key as a variable. Read here, it stays out of `docker inspect`.
set -eu
if [ -n "${MODEL_KEY_FILE:-}" ]; then
  key=$(tr -d '[:space:]\357\273\277' <"$MODEL_KEY_FILE")
  [ -n "$key" ] || { echo "$MODEL_KEY_FILE is empty. Put the model's key in it." >&2; exit 2; }
  export "${MODEL_KEY_NAME:-ANTHROPIC_API_KEY}=$key"
fi
exec repo-ai "$@"
