"""Checks of the servers. `up` and `check --deploy` run them; other commands need not wait for them."""

from typing import Any

from django.conf import settings
from django.core import checks
from django.db import DatabaseError, NotSupportedError, connection
from redis import Redis, RedisError

OLDEST_POSTGRES = 15
OLDEST_REDIS = 7


@checks.register("servers", deploy=True)
def check_postgres(**kwargs: Any) -> list[checks.CheckMessage]:
    try:
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT name, setting FROM pg_settings"
                " WHERE name IN ('server_version_num', 'server_encoding', 'fsync', 'synchronous_commit')"
            )
            return judge_postgres(dict(cursor.fetchall()))
    except NotSupportedError as error:
        return [old_postgres(str(error))]
    except DatabaseError as error:
        hint = "Start it, or correct DATABASE_URL."
        return [checks.Error(f"Postgres does not answer: {error}", hint=hint, id="boards.E001")]


def old_postgres(message: str) -> checks.Error:
    return checks.Error(message, hint=f"Upgrade to Postgres {OLDEST_POSTGRES} or later.", id="boards.E002")


def judge_postgres(server: dict[str, str]) -> list[checks.CheckMessage]:
    found: list[checks.CheckMessage] = []
    if (major := int(server["server_version_num"]) // 10_000) < OLDEST_POSTGRES:
        found.append(old_postgres(f"Postgres {major} is too old."))
    if server["server_encoding"] != "UTF8":
        message = f"The database's encoding, {server['server_encoding']}, cannot hold every name."
        hint = "Make the database with `createdb --encoding=UTF8 --template=template0`."
        found.append(checks.Error(message, hint=hint, id="boards.E003"))
    for name in ("fsync", "synchronous_commit"):
        if server[name] == "off":
            message = f"Postgres runs with {name} off, so a crash can lose acknowledged scores."
            found.append(checks.Warning(message, hint=f"Set {name} = on in postgresql.conf.", id="boards.W001"))
    return found


@checks.register("servers", deploy=True)
def check_redis(**kwargs: Any) -> list[checks.CheckMessage]:
    found: list[checks.CheckMessage] = []
    urls = [("REDIS_URL", settings.REDIS_URL), *(("REDIS_REPLICA_URLS", url) for url in settings.REDIS_REPLICA_URLS)]
    for name, url in urls:
        try:
            # INFO and not CONFIG, which hosted services turn off.
            with Redis.from_url(url, socket_timeout=3, socket_connect_timeout=3) as client:
                found += judge_redis(client.info(), name)
        except RedisError as error:
            hint = f"Start it, or correct {name}. Until then scores are stored but not ranked."
            found.append(checks.Warning(f"Redis does not answer: {error}", hint=hint, obj=name, id="boards.W002"))
    return found


def judge_redis(info: dict[str, Any], name: str) -> list[checks.CheckMessage]:
    found: list[checks.CheckMessage] = []
    # Valkey reports the Redis version that it is compatible with.
    version = str(info["redis_version"])
    if int(version.partition(".")[0]) < OLDEST_REDIS:
        hint = f"Upgrade to Redis {OLDEST_REDIS}.0 or later, or to Valkey."
        found.append(checks.Error(f"Redis {version} is too old.", hint=hint, obj=name, id="boards.E004"))
    if (policy := info.get("maxmemory_policy", "noeviction")) != "noeviction":
        message = f"When it is full, Redis drops keys ({policy}), and boards are then rebuilt over and over."
        hint = "Set `maxmemory-policy noeviction` in redis.conf, or in your provider's parameters."
        found.append(checks.Warning(message, hint=hint, obj=name, id="boards.W003"))
    clustered = info.get("redis_mode", info.get("server_mode")) == "cluster"
    if clustered != settings.REDIS_CLUSTER:
        message = f"This Redis is {'a' if clustered else 'not a'} node of a cluster."
        hint = f"Set REDIS_CLUSTER={str(clustered).lower()}."
        found.append(checks.Error(message, hint=hint, obj=name, id="boards.E005"))
    return found
