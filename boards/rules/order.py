"""Members: byte strings whose plain order is the order of the board, so that no score passes through a float.

A member is the columns, the time reached (7 bytes), the submission's number (5) and the player's number (4).
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from boards.rules.columns import Column
from boards.rules.limits import EARLIEST

TAIL = 16
UNOFFICIAL = 1 << 31
MICROSECOND = timedelta(microseconds=1)
NUMBER_BITS = 40
_number = int.from_bytes

# When a result happened, then when it arrived: one integer that orders a board's whole history.
type Moment = int


def moment(at: datetime, number: int) -> Moment:
    return ((at - EARLIEST) // MICROSECOND) << NUMBER_BITS | number


def time_of(when: Moment) -> datetime:
    return EARLIEST + (when >> NUMBER_BITS) * MICROSECOND


def encode_values(columns: Sequence[Column], values: Sequence[int]) -> bytes:
    """Each value is a length byte and its digits: small scores stay small, and no sum is too big to sort."""
    encoded = b""
    for column, value in zip(columns, values, strict=True):
        key = -value if column.order == "desc" else value
        size = (key.bit_length() + 7) // 8
        # A negative key borrows from the length byte, which puts longer negatives first.
        head = 128 + size if key >= 0 else 128 - size
        encoded += ((head << 8 * size) + key).to_bytes(size + 1)
    return encoded


def decode_values(columns: Sequence[Column], member: bytes) -> list[int]:
    values, start = [], 0
    for column in columns:
        head = member[start]
        size = head - 128 if head >= 128 else 127 - head
        key = _number(member[start + 1 : start + 1 + size]) - (0 if head >= 128 else 1 << 8 * size)
        values.append(-key if column.order == "desc" else key)
        start += size + 1
    return values


def member_of(encoded_values: bytes, reached: Moment, player: int, official: bool = True) -> bytes:
    return encoded_values + (reached << 32 | player | (0 if official else UNOFFICIAL)).to_bytes(TAIL)


def values_part(member: bytes) -> bytes:
    return member[:-TAIL]


def reached_of(member: bytes) -> Moment:
    return _number(member[-TAIL:-4])


def time_reached(member: bytes) -> datetime:
    return EARLIEST + _number(member[-TAIL:-9]) * MICROSECOND


def player_of(member: bytes) -> int:
    return _number(member[-4:]) & (UNOFFICIAL - 1)


def is_official(member: bytes) -> bool:
    return member[-4] < 128
