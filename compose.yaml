# This file has not been run by the project's tests. Set POSTGRES_PASSWORD to letters and digits first.
services:
  gate:
    build: .
    init: true
    restart: unless-stopped
    # Long enough for calls in flight to record their outcomes.
    stop_grace_period: 60s
    ports: ['127.0.0.1:7420:7420']
    environment:
      DATABASE_URL: postgres://trisluice:${POSTGRES_PASSWORD:?}@db/trisluice
      TRISLUICE_PUBLIC_URL: ${TRISLUICE_PUBLIC_URL:-http://127.0.0.1:7420}
    volumes: [keys:/data]
    depends_on:
      db: { condition: service_healthy }
  db:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: trisluice
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    healthcheck: { test: pg_isready -h 127.0.0.1 -U trisluice, interval: 2s, retries: 30 }
    volumes: [db:/var/lib/postgresql/data]

volumes:
  keys:
  db:
