from importlib.util import find_spec
from typing import Any

import uvloop
from django.conf import settings
from django.core.management import CommandError

from boards.management import base


class Command(base.Command):
    help = "Serve gRPC on LEADERBOARD_GRPC_PORT. `up` runs this for you when that is set."

    def handle(self, **options: Any) -> None:
        if not settings.GRPC_PORT:
            raise CommandError("Set LEADERBOARD_GRPC_PORT to the port to listen on.")
        if not find_spec("grpc"):
            raise CommandError("This needs the grpc extra. In the checkout, run: pip install '.[grpc]'")
        from boards.rpc.server import serve

        uvloop.run(serve(settings.GRPC_HOST, settings.GRPC_PORT))
