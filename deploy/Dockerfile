# A worker, built from a checkout of Keel:  docker build --file deploy/Dockerfile --tag keel-worker .
FROM node:24-bookworm

# The image has git, ssh, a C compiler and Python. Add here whatever else your tasks and checks run.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bubblewrap \
  && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/keel
COPY . .
RUN node scripts/bootstrap.mjs build \
  && ln -s /opt/keel/apps/cli/bin/dsh.cjs /usr/local/bin/dsh

USER node
WORKDIR /home/node
ENTRYPOINT ["dsh"]
CMD ["worker"]
