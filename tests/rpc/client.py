"""A real gRPC client, compiled from the .proto that the site publishes."""

import sys
from unittest.mock import patch

import grpc

from tests.harness.site import RunningSite, free_port

DIRECT = [("grpc.enable_http_proxy", 0)]


class RpcSite(RunningSite):
    def __init__(self, directory, *, env=None, workers=1):
        port = free_port()
        self.target = f"127.0.0.1:{port}"
        super().__init__(directory, env={"LEADERBOARD_GRPC_PORT": str(port), **(env or {})}, workers=workers)

    def start(self):
        super().start()
        with self.channel() as channel:
            grpc.channel_ready_future(channel).result(120)
        return self

    def channel(self):
        return grpc.insecure_channel(self.target, [*DIRECT, ("grpc.max_reconnect_backoff_ms", 200)])

    def compile_client(self):
        """The modules of messages and of stubs."""
        folder = self.data_dir.parent
        with self.client() as http:
            (folder / "leaderboard.proto").write_bytes(http.get("/api/v1/leaderboard.proto").raise_for_status().content)
        with patch.object(sys, "path", [str(folder), *sys.path]):
            return grpc.protos_and_services("leaderboard.proto")


def bearer(credential):
    return [("authorization", f"Bearer {credential}")] if credential else []


class Rpc:
    """`rpc("Top", board, limit=5)` calls as the caller whom the board is seen by."""

    def __init__(self, site, channel):
        self.messages, stubs = site.compile_client()
        self.stub = stubs.LeaderboardStub(channel)

    def __call__(self, method, board, **fields):
        request = getattr(self.messages, f"{method}Request")(board=board.slug, **fields)
        return getattr(self.stub, method)(request, metadata=bearer(board.caller.credential), timeout=60)


def status_of(call):
    """The name of the code that a call ends with, and its details."""
    try:
        call()
    except grpc.RpcError as error:
        return error.code().name, error.details()
    return "OK", ""
