"""Calls to the JSON API, short enough for a test to read as a story."""

import json
import secrets
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

MAKE_GAME = """
import json
from boards.ledger import games
from boards.ledger.write import Actor
game = games.create_game({slug!r}, Actor("test"))
print(json.dumps({{scope: games.create_key(game.id, scope, Actor("test")) for scope in ("read", "submit", "admin")}}))
"""
REVOKE_KEY = """
from boards.ledger import games
from boards.ledger.write import Actor
from boards.models import ApiKey
key = ApiKey.objects.get(hint={hint!r})
games.revoke_key(key.game_id, key.id, Actor("test"))
"""


def unique(word):
    """For slugs, and for players whose profile a test changes: tests share a site and a game."""
    return f"{word}-{secrets.token_hex(4)}"


def minutes(count):
    return (datetime.now(UTC) + timedelta(minutes=count)).isoformat()


def ok(response):
    assert response.is_success, f"{response.status_code} {response.text}"
    return response.json() if response.content else None


def refusal(response, status):
    """The detail of a well-formed problem with this status."""
    assert response.status_code == status, response.text
    assert response.headers["Content-Type"] == "application/problem+json"
    problem = response.json()
    assert problem.keys() == {"type", "title", "status", "detail"}
    assert problem["status"] == status
    return problem["detail"]


def revoke_key(site, key):
    site.manage("shell", "--no-imports", "-c", REVOKE_KEY.format(hint=key[:10]))


class Caller:
    """The holder of a key or a token, or of neither."""

    def __init__(self, http, credential=None):
        self.http, self.credential = http, credential

    def holding(self, credential):
        return Caller(self.http, credential)

    def send(self, method, path, body=None, headers=None, **query):
        """A body of bytes goes as it is."""
        bearer = {"Authorization": f"Bearer {self.credential}"} if self.credential else {}
        content = body if body is None or isinstance(body, bytes) else json.dumps(body)
        headers = bearer | (headers or {})
        return self.http.request(method, f"/api/v1{path}", content=content, params=query or None, headers=headers)

    def board(self, **rules):
        board = Board(self, unique("board"))
        ok(board.send("PUT", "", rules))
        return board

    def put_player(self, player, **fields):
        return ok(self.send("PUT", f"/players/{quote(player, safe='')}", fields))

    def as_player(self, player, **fields):
        return self.holding(ok(self.send("POST", "/player-tokens", {"player": player, **fields}))["token"])


class Game:
    """A new game, with a caller for each scope."""

    def __init__(self, site, http):
        made = site.manage("shell", "--no-imports", "-c", MAKE_GAME.format(slug=unique("game")))
        keys = json.loads(made.stdout.splitlines()[-1])
        self.read, self.submit, self.admin = (Caller(http, keys[scope]) for scope in ("read", "submit", "admin"))


class Board:
    def __init__(self, caller, slug):
        self.caller, self.slug = caller, slug

    def by(self, caller):
        return Board(caller, self.slug)

    def send(self, method, path, body=None, **query):
        return self.caller.send(method, f"/boards/{self.slug}{path}", body, **query)

    def get(self, path, **query):
        return ok(self.send("GET", path, **query))

    def offer(self, player, score, **fields):
        return self.send("POST", "/scores", {"player": player, "score": score, **fields})

    def post(self, player, score, **fields):
        return ok(self.offer(player, score, **fields))

    def batch(self, results):
        return ok(self.send("POST", "/scores/batch", {"scores": results}))["results"]

    def fill(self, scores, **fields):
        replies = self.batch([{"player": player, "score": score, **fields} for player, score in scores.items()])
        assert not [reply for reply in replies if "error" in reply]

    def contest(self, slug="cup", **fields):
        return ok(self.send("PUT", f"/periods/{slug}", {"starts_at": minutes(-120), "ends_at": minutes(120)} | fields))

    def table(self, *fields, **query):
        """The top page as tuples of these fields, or a plain list of one."""
        rows = self.get("/top", **query)["rows"]
        return [row[fields[0]] if len(fields) == 1 else tuple(row[field] for field in fields) for row in rows]
