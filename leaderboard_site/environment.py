"""Reads the environment strictly: a bad value stops the start and says what is allowed."""

import ipaddress
import os
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from environs import Env, validate
from redis.connection import parse_url

env = Env()


def read[T, D](name: str, default: D, parse: Callable[[str], T], allowed: str) -> T | D:
    """Compose files and systemd units pass unset variables as empty ones, so empty means the default."""
    if not os.environ.get(name):
        return default
    try:
        return parse(name)
    except ValueError:
        # The value is left out, since it may hold a password.
        raise ImproperlyConfigured(f"{name} must be {allowed}.") from None


def text(name: str, default: str = "", *, shortest: int = 1) -> str:
    rule = validate.Length(min=shortest)
    return read(name, default, lambda name: env.str(name, validate=rule), f"at least {shortest} characters long")


def flag(name: str) -> bool:
    return read(name, False, env.bool, "true or false")


def number[D](name: str, default: D, *, most: int) -> int | D:
    rule = validate.Range(1, most)
    return read(name, default, lambda name: env.int(name, validate=rule), f"a whole number from 1 to {most}")


def choice(name: str, default: str, choices: list[str]) -> str:
    rule = validate.OneOf(choices)
    return read(name, default, lambda name: env.str(name, validate=rule), f"one of {', '.join(choices)}")


def checked(name: str, check: Callable[[str], str], allowed: str) -> str:
    return read(name, "", lambda name: check(env.str(name)), allowed)


def checked_list[T](name: str, default: list[T], check: Callable[[str], T], allowed: str) -> list[T]:
    def parse(name: str) -> list[T]:
        items: list[str] = env.list(name)
        return [check(item.strip()) for item in items]

    return read(name, default, parse, f"a comma-separated list of {allowed}")


def pairs(name: str) -> dict[str, str]:
    return read(name, dict[str, str](), env.dict, "a comma-separated list of settings like name=value")


def host_and_port(address: str) -> tuple[str, int]:
    parts = urlsplit(f"//{address}")
    if not parts.hostname or not parts.port:
        raise ValueError
    return parts.hostname, parts.port


def database(url: str) -> dict[str, Any]:
    return dict(dj_database_url.parse(url))


def postgres_url(url: str) -> str:
    config = database(url)
    if config["ENGINE"] != "django.db.backends.postgresql" or not config["NAME"]:
        raise ValueError
    return url


def redis_url(url: str) -> str:
    parse_url(url)  # type: ignore[no-untyped-call]
    return url


def origin(url: str) -> str:
    parts = urlsplit(url.removesuffix("/"))
    extras = parts.path or parts.query or parts.fragment or parts.username
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or extras:
        raise ValueError
    return f"{parts.scheme}://{parts.netloc.lower()}"


def host_pattern(pattern: str) -> str:
    if not pattern or "/" in pattern or ":" in pattern.rpartition("]")[2]:
        raise ValueError
    return pattern


def network(address: str) -> str:
    if address != "*":
        ipaddress.ip_network(address)
    return address
