"""The first start's admin and key, and what `up` prints."""

import secrets

from django.conf import settings
from django.contrib.auth.models import User

from boards import first_run
from leaderboard_site.running.listening import EVERY_INTERFACE


def set_up_first_start(demo: bool) -> list[str]:
    """On a site with no user yet, make the first and return the lines that show its secrets."""
    if User.objects.exists():
        return []
    password = secrets.token_hex(10)
    admin = User.objects.create_superuser("admin", password=password)
    try:
        first = first_run.prepare(admin, demo)
    except BaseException:
        admin.delete()  # Nobody has seen the password, so the next start must be a first one again.
        raise
    return [
        "",
        "This is the first start. The password and the key are shown only now.",
        "",
        "  User:      admin",
        f"  Password:  {password}",
        "",
        f"Post a score, and see it at {settings.PUBLIC_URL}/b/{first.board}/",
        "",
        f"  curl {settings.PUBLIC_URL}/api/v1/boards/{first.board}/scores -H 'Authorization: Bearer {first.key}'"
        """ -H 'Content-Type: application/json' -d '{"player": "you", "name": "You", "score": 1000000}'""",
    ]


def describe(host: str, port: int) -> list[str]:
    lines = [
        "",
        f"Leaderboard is at {settings.PUBLIC_URL}/ (Ctrl-C stops it)",
        "",
        f"  Console:   {settings.PUBLIC_URL}/manage/",
        f"  Data:      {settings.DATA_DIR}",
    ]
    if settings.PUBLIC_URL_IS_SET:
        lines.append(f"  Listening: {host}:{port}")
    elif host in EVERY_INTERFACE and "*" not in settings.ALLOWED_HOSTS:
        lines += [
            "",
            f"It listens on every interface, but answers only to {', '.join(dict.fromkeys(settings.ALLOWED_HOSTS))}.",
            f"Set LEADERBOARD_PUBLIC_URL to the address that visitors use, such as http://192.168.1.20:{port},",
            "and put any further host names in LEADERBOARD_ALLOWED_HOSTS.",
        ]
    return lines
