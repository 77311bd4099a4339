"""Names in Redis. All keys of one shard of a stream share a hash tag, and so a Cluster slot.

HEAD                  lb:SITE:{TAG}:TOKEN:SHARD, the name of the live generation
HEAD:GEN              its version, its dirty mark and the expected size of each sorted set
HEAD:GEN:buckets      the expected size of each hash
HEAD:GEN:z[SEGMENT]   the members in order; u[SEGMENT] repeats the unofficial ones
HEAD:GEN:hN           player number → entry or profile, a hundred to a hash so that Redis packs them
HEAD:GEN:iN, fN       in a directory: player id → number, and number → friends
"""

from binascii import crc_hqx
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import count
from zlib import crc32

from boards.models.loading import site_name
from boards.models.specs import StreamSpec

SLOTS = 16_384
PER_BUCKET = 100
ID_BUCKETS = 65_536
FIELDS = [b"%d" % field for field in range(PER_BUCKET)]


def namespace() -> str:
    return f"lb:{site_name()}"


def settings_stamp() -> str:
    return f"{namespace()}:settings"


def histogram(stream: StreamSpec) -> str:
    return f"{namespace()}:histogram:{stream.token}"


@lru_cache(maxsize=65_536)
def heads(stream: StreamSpec) -> list[str]:
    """Shards sit evenly round the slots, and so evenly over a Cluster's primaries."""
    first = crc32(stream.token.encode())
    slots = [(first + shard * SLOTS // stream.shards) % SLOTS for shard in range(stream.shards)]
    return [f"{namespace()}:{{{_tags()[slot]}}}:{stream.token}:{shard}" for shard, slot in enumerate(slots)]


def owner(key: str) -> tuple[str, str, str]:
    """The stream token, head and generation ('' for the head itself) that a key belongs to."""
    parts = key.split(":", 6)
    return parts[3], ":".join(parts[:5]), parts[5] if len(parts) > 5 else ""


def address(number: int, shards: int = 1) -> tuple[bytes, bytes]:
    """The bucket and field of a player, who is in the shard `number % shards`."""
    number //= shards
    return b"h%d" % (number // PER_BUCKET), FIELDS[number % PER_BUCKET]


def addresses(numbers: Iterable[int], shards: int = 1) -> list[bytes]:
    flat: list[bytes] = []
    for number in numbers:
        flat += address(number, shards)
    return flat


def id_address(player: str) -> tuple[bytes, bytes]:
    field = player.encode()
    return b"i%d" % (crc32(field) % ID_BUCKETS), field


def friends_address(number: int) -> tuple[bytes, bytes]:
    bucket, field = address(number)
    return b"f" + bucket[1:], field


@cache
def _tags() -> dict[int, int]:
    """For each slot, a number that hashes to it."""
    tags: dict[int, int] = {}
    numbers = count()
    while len(tags) < SLOTS:
        number = next(numbers)
        tags.setdefault(crc_hqx(b"%d" % number, 0) % SLOTS, number)
    return tags
