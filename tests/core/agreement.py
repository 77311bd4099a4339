"""Checks that each way of reading a view gives the expected lines."""

from boards.standings import rank, top
from tests.core import plain
from tests.core.driver import call


def lines_of(rows):
    return [
        plain.Line(row.rank, row.player, tuple(map(int, (row.score, *row.tiebreakers))), row.reached_at) for row in rows
    ]


def check_offset(view, lines, offset, limit):
    page = call(top.top, view, limit, offset)
    assert lines_of(page.rows) == lines[offset : offset + limit]
    assert [row.position for row in page.rows] == list(range(offset + 1, offset + 1 + len(page.rows)))
    assert (page.total, page.stale) == (len(lines), False)


def check_cursors(view, lines, limit):
    page = call(top.top, view, limit)
    assert page.previous is None
    down = list(page.rows)
    while page.next:
        page = call(top.top, view, limit, cursor=page.next)
        down += page.rows
    up = list(page.rows)
    while page.previous:
        page = call(top.top, view, limit, cursor=page.previous)
        up = page.rows + up
    assert lines_of(down) == lines_of(up) == lines


def check_rank(view, lines, index, around):
    standing = call(rank.standing, view, lines[index].player, around)
    assert lines_of([standing.me]) == [lines[index]]
    assert lines_of(standing.rows) == plain.neighbours(lines, index, around)
    assert (standing.me.position, standing.total) == (index + 1, len(lines))


def check_would_rank(view, lines, values):
    rules = view.board.rules
    prospect = call(rank.prospect, view, list(values))
    expected = plain.would_rank(rules.ties, [column.order for column in rules.columns], lines, values)
    assert (prospect.rank, prospect.total) == (expected, len(lines) + 1)
