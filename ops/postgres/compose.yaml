# PostgreSQL for one casino, with the roles in place, and Pitbook's server. docs/operations.md has the steps between.
# It needs Compose 2.30 or later.
#
#   PITBOOK_PASSWORD_FILE=/etc/pitbook/superuser docker compose up --detach postgres
#   PITBOOK_PASSWORD_FILE=/etc/pitbook/superuser docker compose up --detach server

name: pitbook

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_DB: pitbook
      POSTGRES_PASSWORD_FILE: /run/secrets/superuser
      POSTGRES_INITDB_ARGS: --data-checksums --encoding=UTF8 --auth-host=scram-sha-256
    # Where terminals connect directly, each keeps one connection.
    command: [postgres, -c, max_connections=300]
    # Only this machine can connect, until PITBOOK_POSTGRES_ON names an address on the pit's network.
    ports: ["${PITBOOK_POSTGRES_ON:-127.0.0.1}:5432:5432"]
    secrets: [superuser]
    shm_size: 256mb
    stop_grace_period: 1m
    volumes:
      - data:/var/lib/postgresql/data
      - ./roles.sql:/docker-entrypoint-initdb.d/roles.sql:ro
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres, --dbname=pitbook]
      interval: 10s

  server:
    profiles: [server]
    build: {context: ../.., dockerfile: ops/postgres/Dockerfile}
    restart: unless-stopped
    command: [serve, --listen, "0.0.0.0:8443", --logs, json]
    # It sets PGPASSWORD, and PITBOOK_DB=postgresql://server@postgres/pitbook?sslmode=disable, since only these two
    # containers are on their network. Write no quotes: `raw` takes a value as it stands, a $ included.
    env_file: [{path: /etc/pitbook/server.env, format: raw, required: false}]
    ports: ["${PITBOOK_SERVE_ON:-127.0.0.1}:8443:8443"]
    depends_on: {postgres: {condition: service_healthy}}
    stop_grace_period: 1m
    volumes:
      - keys:/var/lib/pitbook

secrets:
  superuser:
    file: ${PITBOOK_PASSWORD_FILE:?name a file that holds the password of the superuser}

volumes:
  data:
  keys:
