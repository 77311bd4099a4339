"""Static files, with no step to run first.

Their URLs start with a digest of all of them, so browsers may keep them for good, and relative links between them work.
"""

import hashlib
import re
import shutil
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from servestatic import ServeStaticASGI
from servestatic.compress import Compressor

from leaderboard_site.datadir import DataDir
from leaderboard_site.servers.locks import locked
from leaderboard_site.serving.protocol import Receive, Scope, Send

VERSIONED = re.compile(r"^/static/[0-9a-f]{12}/")


def sources() -> dict[str, Path]:
    found: dict[str, Path] = {}
    for finder in get_finders():
        for name, storage in finder.list([".*"]):
            found.setdefault(name, Path(storage.path(name)))
    return found


@cache
def version() -> str:
    digest = hashlib.sha256()
    for name, path in sorted(sources().items()):
        digest.update(name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:12]


class VersionedStorage(StaticFilesStorage):
    def __init__(self) -> None:
        super().__init__(base_url=f"{settings.STATIC_URL}{version()}/")


def collect() -> Path:
    """Copy and compress the files into the data directory, once for each version."""
    DataDir(settings.DATA_DIR).create()
    root: Path = settings.DATA_DIR / "static" / version()
    with locked(settings.DATA_DIR / "static.lock"):
        if not root.exists():
            draft = root.with_suffix(".new")
            draft.mkdir(parents=True, exist_ok=True)
            compressor = Compressor(quiet=True)
            for name, source in sources().items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, draft / name)
                if compressor.should_compress(name):
                    compressor.compress(str(draft / name))
            draft.rename(root)
    return root


def forbid_sniffing(headers: Any, path: str, url: str) -> None:
    headers["X-Content-Type-Options"] = "nosniff"


class StaticFiles:
    def __init__(self) -> None:
        self.current = f"{settings.STATIC_URL}{version()}/"
        self.files = ServeStaticASGI(None, immutable_file_test=f"^{self.current}", add_headers_function=forbid_sniffing)
        root = collect()
        for prefix in (self.current, settings.STATIC_URL):
            self.files.add_files(root, prefix)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not scope["path"].startswith(self.current):
            # A page from before an upgrade gets today's file, and may keep it only briefly.
            scope = {**scope, "path": VERSIONED.sub(settings.STATIC_URL, scope["path"])}
        await self.files(scope, receive, send)
