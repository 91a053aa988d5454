# The whole service on one host, with Triton on the CPU. docs/deployment.md has the commands.
name: haulsight

x-haulsight: &haulsight
  build: .
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  stop_grace_period: 30s
  environment:
    HAULSIGHT_DATABASE_URL: postgresql://haulsight:${POSTGRES_PASSWORD:?set it in .env}@postgres/haulsight
    HAULSIGHT_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis/0
    HAULSIGHT_TRITON_URL: triton:8001
    HAULSIGHT_TIME_ZONE: ${HAULSIGHT_TIME_ZONE:-UTC}
  # /tmp is a volume, not memory, because large uploads pass through it.
  volumes: [media:/data, /tmp]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  gateway:
    <<: *haulsight
    ports: ["${HAULSIGHT_LISTEN:-127.0.0.1:8000}:8000"]
    networks: [outside, inside]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      start_period: 30s

  worker:
    <<: *haulsight
    command: [worker, --metrics-port, "9100", --metrics-host, 0.0.0.0]
    networks: [outside, inside] # webhooks leave from here

  models:
    build: .
    command: [models, repository, /models]
    volumes: [models:/models, cache:/cache]
    networks: [outside]

  triton:
    image: nvcr.io/nvidia/tritonserver:26.08-py3
    command: [tritonserver, --model-repository=/models, --model-config-name=cpu]
    restart: unless-stopped
    user: "10001"
    volumes: [models:/models:ro]
    networks: [inside]
    depends_on:
      models: { condition: service_completed_successfully }
    healthcheck:
      test: [CMD, curl, --fail, --silent, http://127.0.0.1:8000/v2/health/ready]
      interval: 10s
      start_period: 5m

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: haulsight
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    networks: [inside]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, haulsight]
      interval: 5s

  # It needs no volume: the jobs are in PostgreSQL, and lost messages are sent again.
  redis:
    image: redis:7.2
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    networks: [inside]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

networks:
  outside:
  inside: { internal: true }

volumes:
  cache:
  media:
  models:
  postgres:
