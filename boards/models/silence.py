"""Notices a Postgres that has fallen silent. A paused server closes no connection, so its queries just never end."""

import logging
import time
from threading import Event, Lock, Thread

import psycopg
from django.db import connection

log = logging.getLogger(__name__)

# The least that libpq allows.
PROBE_SECONDS = 2
REST_SECONDS = 1

noticed = Event()
_probing = Lock()


def suspect() -> None:
    """Find out in the background whether a slow query is only slow. `noticed` is set while the server is silent."""
    if _probing.acquire(blocking=False):
        Thread(target=_probe, name="postgres probe", daemon=True).start()


def _probe() -> None:
    try:
        while _is_silent():
            if not noticed.is_set():
                log.warning("Postgres does not answer. Open boards stay readable; check the server and the network.")
            noticed.set()
    finally:
        noticed.clear()
        time.sleep(REST_SECONDS)
        _probing.release()


def _is_silent() -> bool:
    try:
        psycopg.connect(**connection.get_connection_params() | {"connect_timeout": PROBE_SECONDS}).close()
    except psycopg.OperationalError as error:
        # A refusal is an answer, and the queries will meet it by themselves.
        return isinstance(error, psycopg.errors.ConnectionTimeout)
    return False
