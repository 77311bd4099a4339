"""Prepared statements through psycopg's libpq wrapper, at a fifth of the cost of a cursor.

They share Django's connection, and so its transactions.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, LiteralString

import psycopg
from django.db import connections
from psycopg import generators
from psycopg.adapt import PyFormat, Transformer
from psycopg.pq import ConnStatus, ExecStatus, Format, TransactionStatus
from psycopg.pq.abc import PGresult

# Bytes of parameters. For less, waiting in a second call costs more than the overlap saves.
WORTH_OVERLAPPING = 32_000


class Statements:
    """Those of one connection."""

    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self.connection, self._libpq = connection, connection.pgconn
        self.overlapping = self._under_way = False
        self._values = Transformer(connection)
        self._names: dict[tuple[str, object], bytes] = {}

    def run(self, query: str, params: tuple[object, ...], awaited: bool) -> list[Any]:
        libpq, values = self._libpq, self._values
        dumped: Any = values.dump_sequence(params, [PyFormat.AUTO] * len(params))
        self.finish()
        if libpq.transaction_status == TransactionStatus.IDLE and not self.connection.autocommit:
            self._checked(libpq.exec_(b"BEGIN"))
        if (name := self._names.get((query, values.types))) is None:
            name = b"leaderboard_%d" % len(self._names)
            self._checked(libpq.prepare(name, query.encode(), values.types))
            self._names[query, values.types] = name
        if self.overlapping and not awaited and sum(map(len, filter(None, dumped))) >= WORTH_OVERLAPPING:
            libpq.send_query_prepared(name, dumped, values.formats)
            self._under_way = True
            self.connection.wait(generators.send(libpq))
            return []
        result = self._checked(libpq.exec_prepared(name, dumped, values.formats, Format.BINARY))
        if not result.ntuples:
            return []
        values.set_pgresult(result)
        return values.load_rows(0, result.ntuples, tuple)

    def finish(self) -> None:
        if self._under_way:
            self._under_way = False
            for result in self.connection.wait(generators.fetch_many(self._libpq)):
                self._checked(result)

    def _checked(self, result: PGresult) -> PGresult:
        if result.status in (ExecStatus.TUPLES_OK, ExecStatus.COMMAND_OK):
            return result
        if self._libpq.status == ConnStatus.BAD:
            raise psycopg.OperationalError(result.get_error_message())
        raise psycopg.errors.error_from_result(result)


def rows(query: LiteralString, *params: object) -> list[Any]:
    """Run a query with $1, $2… placeholders."""
    database = connections["default"]
    with database.wrap_database_errors:
        return _statements(database).run(query, params, awaited=True)


def send(query: LiteralString, *params: object) -> None:
    """Run a statement that returns nothing."""
    database = connections["default"]
    with database.wrap_database_errors:
        _statements(database).run(query, params, awaited=False)


@contextmanager
def overlapping() -> Iterator[None]:
    """Inside, a big `send` returns while Postgres is at work. The next query or the block's end raises its error.

    Use it within a transaction, whose commit must not meet a statement under way.
    """
    database = connections["default"]
    statements = _statements(database)

    def after_the_last(execute: Callable[..., Any], *args: Any) -> Any:
        with database.wrap_database_errors:
            statements.finish()
        return execute(*args)

    statements.overlapping = True
    with database.wrap_database_errors, database.execute_wrapper(after_the_last):
        try:
            yield
        finally:
            statements.overlapping = False
            statements.finish()


def _statements(database: Any) -> Statements:
    database.ensure_connection()
    statements: Statements | None = getattr(database, "statements", None)
    if statements is None or statements.connection is not database.connection:
        statements = database.statements = Statements(database.connection)
    return statements
