"""What a write changes in Redis: a flat list of bucket, field and value for each shard. An empty value deletes."""

from collections.abc import Sequence

import msgspec

from boards.mirror import keys
from boards.models.specs import StreamSpec
from boards.rules.profiles import Profile

type Items = list[list[bytes]]

pack = msgspec.msgpack.Encoder().encode
unpack_items = msgspec.msgpack.Decoder(list[list[bytes]]).decode
unpack_profile = msgspec.msgpack.Decoder(Profile).decode
unpack_friends = msgspec.msgpack.Decoder(list[str]).decode


class Change(msgspec.Struct):
    """The step of a stream from the version before `counter` to `counter`."""

    stream: StreamSpec
    counter: int
    base_tag: str
    tag: str
    items: Items


def version(counter: int, tag: str) -> str:
    return f"{counter}.{tag}"


def no_items(stream: StreamSpec) -> Items:
    return [[] for _ in range(stream.shards)]


def entry_value(member: bytes, segments: str) -> bytes:
    return len(member).to_bytes() + member + segments.encode()


def member_in(value: bytes, segment: str = "") -> bytes | None:
    """The entry's member, if it is in the segment."""
    end = value[0] + 1
    return value[1:end] if not segment or segment.encode() in value[end:].split(b"\n") else None


def add_entry(items: Items, number: int, member: bytes | None, segments: str = "") -> None:
    shards = len(items)
    items[number % shards] += (*keys.address(number, shards), entry_value(member, segments) if member else b"")


def add_profile(items: Items, number: int, profile: Profile | None) -> None:
    items[0] += (*keys.address(number), pack(profile) if profile else b"")


def add_id(items: Items, player: str, number: int | None) -> None:
    items[0] += (*keys.id_address(player), b"" if number is None else b"%d" % number)


def add_friends(items: Items, number: int, friends: Sequence[str]) -> None:
    items[0] += (*keys.friends_address(number), pack(friends) if friends else b"")
