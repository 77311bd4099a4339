"""Playwright driving the machine's own Chromium."""

import asyncio
import inspect
import os
import shutil
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from playwright._impl._sync_base import EventInfo, SyncBase, SyncContextManager
from playwright.sync_api import sync_playwright

NAMES = ["chromium-browser", "google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"]
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, [os.environ.get("CHROMIUM", "chromium"), *NAMES])), None)
    assert program, "Chromium is not on the PATH. Run bin/test, or set CHROMIUM to its path."
    with sync_playwright() as playwright, hidden_event_loop():
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield browser
        browser.close()


@contextmanager
def running_loop(loop):
    before = asyncio._get_running_loop()
    asyncio._set_running_loop(loop)
    try:
        yield
    finally:
        asyncio._set_running_loop(before)


@contextmanager
def hidden_event_loop():
    """Sync Playwright leaves its loop marked as running between calls, and the ORM and asyncio.run() refuse that.

    Here the mark is set only during a call to Playwright.
    """
    marked = running_loop(asyncio.get_running_loop())
    with ExitStack() as patches:
        patches.enter_context(patch.object(EventInfo, "value", property(marked(EventInfo.value.fget))))
        for api in (*SyncBase.__subclasses__(), *SyncContextManager.__subclasses__()):
            for name, method in inspect.getmembers(api, inspect.isfunction):
                if not name.startswith("_"):
                    patches.enter_context(patch.object(api, name, marked(method)))
        with running_loop(None):
            yield
