"""What lives in the data directory, and under which names."""

import hashlib
import os
import secrets
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from django.core.exceptions import ImproperlyConfigured

# A Unix socket's path holds 104 bytes on macOS, and "/postgres/.s.PGSQL.5432" needs some of them.
LONGEST_SOCKET_ROOT = 75
DEFAULT_ADDRESS = "http://127.0.0.1:8000"


@dataclass(frozen=True)
class DataDir:
    path: Path

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise ImproperlyConfigured(
                f"Cannot create {self.path}: {error.strerror}. Set LEADERBOARD_DATA_DIR to a directory of your own."
            ) from None

    def secret_key(self) -> str:
        file = self.path / "secret_key"
        if not file.exists():
            self.create()
            with tempfile.NamedTemporaryFile("w", dir=self.path) as draft:
                draft.write(secrets.token_urlsafe(48))
                draft.flush()
                os.fsync(draft.fileno())
                with suppress(FileExistsError):  # Another process was first, and both must use its key.
                    file.hardlink_to(draft.name)
        return file.read_text().strip()

    def address(self) -> str:
        """Where `up` last listened."""
        file = self.path / "address"
        return file.read_text() if file.exists() else DEFAULT_ADDRESS

    def remember_address(self, address: str) -> None:
        draft = self.path / "address.new"
        draft.write_text(address)
        draft.replace(self.path / "address")

    @property
    def socket_root(self) -> Path:
        """The directory by a name that fits in a socket address, and has no comma for libpq to split on."""
        name = bytes(self.path)
        if len(name) <= LONGEST_SOCKET_ROOT and b"," not in name:
            return self.path
        return Path(f"/tmp/leaderboard-{os.geteuid()}") / hashlib.sha256(name).hexdigest()[:16]

    def link_socket_root(self) -> None:
        link = self.socket_root
        if link == self.path:
            return
        link.parent.mkdir(mode=0o700, exist_ok=True)
        status = link.parent.lstat()
        if status.st_uid != os.geteuid() or status.st_mode & 0o077:
            raise ImproperlyConfigured(
                f"Other users can reach {link.parent}. Remove it, or give LEADERBOARD_DATA_DIR a shorter path."
            )
        if not link.is_symlink():
            link.symlink_to(self.path)

    @property
    def database_url(self) -> str:
        return f"postgresql://leaderboard@{quote(str(self.socket_root / 'postgres'), safe='')}:5432/leaderboard"

    @property
    def redis_url(self) -> str:
        return f"unix://{quote(str(self.socket_root / 'redis.sock'))}"
