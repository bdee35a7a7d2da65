# A fleet of three workers with PostgreSQL and Temporal. docs/fleet.md shows how to use it.
name: keel

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    # A worker uses up to 10 connections, and Temporal has pools of its own.
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: keel
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a password of letters and digits}
    ports: ['127.0.0.1:5432:5432']
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=keel]
      interval: 2s
      retries: 30

  # It makes its own databases on the same server. It asks for no key, so its port is open only to this machine.
  temporal:
    image: temporalio/auto-setup:1.28.0
    restart: unless-stopped
    depends_on:
      postgres: { condition: service_healthy }
    environment:
      DB: postgres12
      DB_PORT: 5432
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: keel
      POSTGRES_PWD: ${POSTGRES_PASSWORD}
    ports: ['127.0.0.1:7233:7233']
    healthcheck:
      test: [CMD, temporal, operator, namespace, describe, --namespace=default, --address=temporal:7233]
      interval: 5s
      retries: 60

  worker:
    build: { context: .., dockerfile: deploy/Dockerfile }
    command: [worker, --jobs, '4']
    deploy: { replicas: 3 }
    restart: unless-stopped
    init: true
    depends_on:
      temporal: { condition: service_healthy }
    environment:
      DSH_DATABASE_URL: postgres://keel:${POSTGRES_PASSWORD}@postgres/keel
      TEMPORAL_ADDRESS: temporal:7233
      # Each is passed on if your shell has it.
      DEEPSEEK_API_KEY:
      ANTHROPIC_API_KEY:
      OPENAI_API_KEY:
    # Keel's sandbox makes user namespaces and mounts /proc, which Docker forbids by default. The worker is not root.
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]

volumes:
  postgres:
