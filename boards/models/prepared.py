"""Prepared statements through psycopg's libpq wrapper, at a fifth of the cost of a cursor.

They share Django's connection, and so its transactions.
"""

from typing import Any, LiteralString

import psycopg
from django.db import connections
from psycopg.adapt import PyFormat, Transformer
from psycopg.pq import ConnStatus, ExecStatus, Format, TransactionStatus
from psycopg.pq.abc import PGresult


class Statements:
    """Those of one connection."""

    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self.connection, self._libpq = connection, connection.pgconn
        self._values = Transformer(connection)
        self._names: dict[tuple[str, object], bytes] = {}

    def run(self, query: str, params: tuple[object, ...]) -> list[Any]:
        libpq, values = self._libpq, self._values
        if libpq.transaction_status == TransactionStatus.IDLE and not self.connection.autocommit:
            self._checked(libpq.exec_(b"BEGIN"))
        dumped: Any = values.dump_sequence(params, [PyFormat.AUTO] * len(params))
        if (name := self._names.get((query, values.types))) is None:
            name = b"leaderboard_%d" % len(self._names)
            self._checked(libpq.prepare(name, query.encode(), values.types))
            self._names[query, values.types] = name
        result = self._checked(libpq.exec_prepared(name, dumped, values.formats, Format.BINARY))
        if not result.ntuples:
            return []
        values.set_pgresult(result)
        return values.load_rows(0, result.ntuples, tuple)

    def _checked(self, result: PGresult) -> PGresult:
        if result.status in (ExecStatus.TUPLES_OK, ExecStatus.COMMAND_OK):
            return result
        if self._libpq.status == ConnStatus.BAD:
            raise psycopg.OperationalError(result.get_error_message())
        raise psycopg.errors.error_from_result(result)


def rows(query: LiteralString, *params: object) -> list[Any]:
    """Run a query with $1, $2… placeholders."""
    database: Any = connections["default"]
    database.ensure_connection()
    with database.wrap_database_errors:
        statements: Statements | None = getattr(database, "statements", None)
        if statements is None or statements.connection is not database.connection:
            statements = database.statements = Statements(database.connection)
        return statements.run(query, params)
