# echo "POSTGRES_PASSWORD=$(openssl rand -hex 16)" > deploy/.env
# docker compose -f deploy/compose.yaml up
name: leaderboard

services:
  site:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      DATABASE_URL: postgresql://leaderboard:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/leaderboard
      REDIS_URL: redis://redis
      LEADERBOARD_PUBLIC_URL: ${LEADERBOARD_PUBLIC_URL:-}
      # A proxy on the host arrives from Docker's gateway. Narrow this if you publish the port beyond loopback.
      LEADERBOARD_TRUSTED_PROXIES: ${LEADERBOARD_TRUSTED_PROXIES:-172.16.0.0/12,192.168.0.0/16}
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["site:/data"]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }
    init: true
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:17
    command: [-c, max_connections=200, -c, shared_buffers=512MB, -c, max_wal_size=4GB, -c, jit=off]
    environment:
      POSTGRES_USER: leaderboard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C
    volumes: ["postgres:/var/lib/postgresql/data"]
    shm_size: 256mb
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=leaderboard]
      interval: 2s
      retries: 60
    restart: unless-stopped

  redis:
    image: redis:8
    # Nothing is saved, because Postgres rebuilds it all.
    command: >-
      redis-server --save "" --maxmemory-policy noeviction
      --hash-max-listpack-entries 1024 --hash-max-listpack-value 512
    restart: unless-stopped

volumes:
  site:
  postgres:
