# A dashboard and its fleet. docs/operation.md says how to start it.
name: repo-ai

x-repo-ai: &repo-ai
  build:
    context: ..
    dockerfile: docker/Dockerfile
    args:
      - APT_PACKAGES
      - AGENT_PACKAGES
  user: node
  init: true
  restart: unless-stopped
  # Time to save the agents' work.
  stop_grace_period: 2m
  cap_drop: [ALL]
  networks: [default, queue]
  logging:
    driver: local

x-environment: &environment
  REDIS_URL_FILE: /run/secrets/redis_url
  REPO_AI_WORKER_SECRET_FILE: /run/secrets/worker_secret
  GIT_AUTHOR_NAME: &name ${GIT_NAME:-repo-ai}
  GIT_AUTHOR_EMAIL: &email ${GIT_EMAIL:?set it in docker/.env, as the address on the agents' commits}
  GIT_COMMITTER_NAME: *name
  GIT_COMMITTER_EMAIL: *email

services:
  dashboard:
    <<: *repo-ai
    command: [dashboard, --host, 0.0.0.0, --port, "8080"]
    # A new container under the same name knows the claims of the last one for its own.
    hostname: dashboard
    environment:
      <<: *environment
      REPO_AI_DATA: /data
      GH_TOKEN_FILE: /run/secrets/github_token
      REPO_AI_DASHBOARD_TOKEN_FILE: /run/secrets/dashboard_token
      REPO_AI_WEBHOOK_SECRET_FILE: /run/secrets/webhook_secret
    secrets: [redis_url, worker_secret, github_token, dashboard_token, webhook_secret]
    volumes: ["data:/data"]
    ports: ["127.0.0.1:${PORT:-8080}:8080"]
    security_opt: ["no-new-privileges:true"]
    healthcheck:
      test:
        [
          CMD,
          node,
          --eval,
          "fetch('http://127.0.0.1:8080/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))",
        ]
      interval: 10s
    depends_on:
      valkey: { condition: service_healthy }

  # It needs no volume: its work goes to the dashboard as it runs, and when it stops.
  worker:
    <<: *repo-ai
    command: [worker, --url, "http://dashboard:8080", --slots, "${SLOTS:-2}"]
    scale: ${WORKERS:-2}
    environment:
      <<: *environment
      MODEL_KEY_FILE: /run/secrets/model_key
      MODEL_KEY_NAME: ${MODEL_KEY_NAME:-ANTHROPIC_API_KEY}
    secrets: [redis_url, worker_secret, model_key]
    # The sandbox makes a user namespace, mounts in it, and has a /proc of its own. Docker forbids each by default.
    security_opt:
      - no-new-privileges:true
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined
    # It also makes Compose stop the workers first, while the dashboard can still take their work.
    depends_on:
      dashboard: { condition: service_healthy }

  # It keeps nothing on disk, since the dashboard queues again whatever is lost.
  valkey:
    image: valkey/valkey:8-alpine
    command: [valkey-server, /run/secrets/valkey_conf, --port, "6379", --save, ""]
    user: valkey
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    secrets: [valkey_conf]
    networks: [queue]
    healthcheck:
      test: [CMD-SHELL, "valkey-cli -h 127.0.0.1 -p 6379 ping | grep -q NOAUTH"]
      interval: 5s

networks:
  queue:
    internal: true

volumes:
  data:

secrets:
  github_token: { file: secrets/github_token }
  model_key: { file: secrets/model_key }
  dashboard_token: { file: secrets/dashboard_token }
  webhook_secret: { file: secrets/webhook_secret }
  worker_secret: { file: secrets/worker_secret }
  redis_url: { file: secrets/redis_url }
  valkey_conf: { file: secrets/valkey_conf }
