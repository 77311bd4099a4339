# From the repository's root: docker build -f deploy/Dockerfile -t leaderboard .
FROM python:3.14-slim-trixie

# `backup` and `restore` run Postgres's client programs.
RUN apt-get update \
    && apt-get install -y --no-install-recommends postgresql-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 leaderboard \
    && install -d -o leaderboard -m 700 /data

COPY requirements.txt /tmp/
RUN pip install --no-cache-dir -r /tmp/requirements.txt
RUN --mount=type=bind,target=/source pip install --no-cache-dir --no-deps /source

USER leaderboard
ENV LEADERBOARD_DATA_DIR=/data
VOLUME /data
WORKDIR /data
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz', timeout=5)"]
ENTRYPOINT ["leaderboard"]
CMD ["up", "--host", "0.0.0.0"]
