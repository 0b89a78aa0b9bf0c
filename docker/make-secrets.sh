#!/bin/sh
# Makes the files that compose.yaml mounts as secrets. Those that exist are kept.
set -eu
folder="$(dirname "$0")/secrets"
mkdir -p "$folder"
cd "$folder"
# A mounted file keeps its owner and mode, and the containers' users are not you. So the folder is what guards them.
chmod 700 .

random() { od -An -N32 -tx1 /dev/urandom | tr -d ' \n'; }

[ -s dashboard_token ] || random >dashboard_token
[ -s webhook_secret ] || random >webhook_secret
[ -s worker_secret ] || random >worker_secret
if [ ! -s valkey_conf ] || [ ! -s redis_url ]; then
  password=$(random)
  echo "requirepass $password" >valkey_conf
  echo "redis://:$password@valkey:6379" >redis_url
fi
touch github_token model_key
chmod 644 ./*

[ -s github_token ] || echo "Put a GitHub token in $folder/github_token"
[ -s model_key ] || echo "Put the model's key in $folder/model_key"
