# Built from the repository's root: docker build --file docker/Dockerfile .
FROM node:22-bookworm-slim AS package
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN mkdir /package && npm pack --pack-destination /package

FROM node:22-bookworm-slim
# What your projects need, such as "python3-venv chromium".
ARG APT_PACKAGES=""
ARG AGENT_PACKAGES="@anthropic-ai/claude-code@2.1.358"
RUN apt-get update \
  && apt-get install --yes --no-install-recommends \
    bubblewrap ca-certificates git git-lfs procps ripgrep socat $APT_PACKAGES \
  && rm -rf /var/lib/apt/lists/*
RUN --mount=from=package,source=/package,target=/package \
  npm install --global /package/repo-ai-*.tgz $AGENT_PACKAGES && npm cache clean --force
COPY docker/entrypoint.sh /usr/local/lib/repo-ai-entrypoint.sh
# A new volume takes its owner from the folder that it covers.
RUN install --directory --owner node --group node --mode 700 /data
USER node
WORKDIR /home/node
ENTRYPOINT ["sh", "/usr/local/lib/repo-ai-entrypoint.sh"]
CMD ["--help"]
