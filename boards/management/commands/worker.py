import logging
import signal
from threading import Event
from typing import Any

from django.conf import settings

from boards import demo
from boards.management import base
from boards.rules.errors import Conflict
from boards.worker import duties

log = logging.getLogger(__name__)


class Command(base.Command):
    help = "Run the background worker: repairs, periods, jobs and events. `up` runs one for you."

    def handle(self, **options: Any) -> None:
        stop = Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        if settings.DEMO:
            try:
                demo.ensure_game()
            except Conflict as conflict:
                log.warning("The demo was not added (%s). Start without --demo, or free that slug.", conflict)
        duties.start(stop)
        stop.wait()
