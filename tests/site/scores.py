"""One board with scores on it, for tests that only need to see data survive."""

from tests.harness.site import wait_for


class Scores:
    def __init__(self, site, board, key=None):
        self.key = key or site.create_key(f"{board}-game")
        self.client = site.client(self.key)
        self.client.headers["Connection"] = "close"  # The workers come and go.
        self.path = f"/api/v1/boards/{board}"
        self.client.put(self.path, json={}).raise_for_status()

    def post(self, player, score=1):
        return self.client.post(f"{self.path}/scores", json={"player": player, "score": score})

    def players(self):
        response = self.client.get(f"{self.path}/top")
        return [row["player"] for row in response.json()["rows"]] if response.is_success else None

    def wait_for(self, players):
        wait_for(lambda: self.players() == players, what=f"the board to show {players}")
