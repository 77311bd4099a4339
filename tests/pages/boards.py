"""A board, set up through the API as a game would."""

import re
from datetime import UTC, datetime, timedelta
from html import unescape


def from_now(**delta):
    return (datetime.now(UTC) + timedelta(**delta)).isoformat()


def ids_in(response):
    """The players of a page's rows, in order."""
    assert response.status_code == 200, response.text
    return [unescape(id) for id in re.findall(r'data-player="([^"]*)"', response.text)]


def names(page):
    return page.locator("#rows .name > bdi")


class Board:
    def __init__(self, site, api, slug, **rules):
        self.api, self.slug = api, slug
        self.api_path, self.path, self.embed = f"/api/v1/boards/{slug}", f"/b/{slug}/", f"/embed/{slug}/"
        self.url = site.url + self.path
        self.call("PUT", self.api_path, {"title": f"Board {slug}", **rules})

    def call(self, method, path, body=None):
        response = self.api.request(method, path, json=body)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def id(self, number):
        return f"{self.slug}-{number}"

    def fill(self, players):
        """Player N is ranked N, ten points behind the one before. The even ones are Polish, the others Japanese."""
        return self.post_all(
            {"player": self.id(n), "name": f"Player {n}", "score": 100_000 - 10 * n, "country": ["PL", "JP"][n % 2]}
            for n in range(1, players + 1)
        )

    def post_all(self, results):
        if results := list(results):
            replies = self.call("POST", f"{self.api_path}/scores/batch", {"scores": results})["results"]
            assert not [reply for reply in replies if "error" in reply]
        return self

    def post(self, number, score, **fields):
        return self.call("POST", f"{self.api_path}/scores", {"player": self.id(number), "score": score, **fields})

    def change_player(self, number, **fields):
        self.call("PUT", f"/api/v1/players/{self.id(number)}", fields)

    def contest(self, key, **fields):
        self.call("PUT", f"{self.api_path}/periods/{key}", fields)

    def token(self, number, **fields):
        return self.call("POST", "/api/v1/player-tokens", {"player": self.id(number), "board": self.slug, **fields})
