"""Checked rows, kept on disk so that a file of any size needs the same memory."""

import sqlite3
from collections.abc import Iterator
from hashlib import sha256

from boards.files.lines import Line, pack


class Spool:
    def __init__(self) -> None:
        # With no name, SQLite makes a private file and removes it however the process ends.
        self.db = sqlite3.connect("")
        self.db.executescript("""
            PRAGMA journal_mode = OFF;
            CREATE TABLE chunks (data BLOB);
            CREATE TABLE people (player TEXT, name TEXT, row INTEGER);
        """)
        self.rows = 0
        self._digest = sha256()

    def add(self, lines: list[Line]) -> None:
        self.db.execute("INSERT INTO chunks VALUES (?)", [pack(lines)])
        self.db.executemany("INSERT INTO people VALUES (?, ?, ?)", [(x.player, x.name, x.row) for x in lines])
        self._digest.update(pack([(line.player, line.values, line.at) for line in lines]))
        self.rows += len(lines)

    @property
    def fingerprint(self) -> str:
        """The same for the same results, in whatever format they were saved."""
        return self._digest.hexdigest()

    def chunks(self) -> Iterator[bytes]:
        return (data for (data,) in self.db.execute("SELECT data FROM chunks ORDER BY rowid"))

    def repeated(self) -> Iterator[tuple[str, int, int, str | None, str | None]]:
        """Each id with several rows: its first and last row, and the two names that are furthest apart."""
        return self.db.execute("""
            SELECT player, min(row), max(row), min(name), max(name) FROM people GROUP BY player HAVING count(*) > 1
        """)

    def close(self) -> None:
        self.db.close()
