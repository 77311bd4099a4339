from importlib import import_module

from django.apps import AppConfig

# Modules that register signal receivers, job handlers or system checks as they load.
REGISTERING = (
    "boards.checks",
    "boards.mirror.apply",
    "boards.ledger.orm",
    "boards.ledger.archive",
    "boards.ledger.purge",
    "boards.ledger.refold",
    "boards.files.jobs",
    "boards.live.hints",
)


class BoardsConfig(AppConfig):
    name = "boards"

    def ready(self) -> None:
        for module in REGISTERING:
            import_module(module)
