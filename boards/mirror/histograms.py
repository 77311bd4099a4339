"""The histograms that the worker keeps of big rankings."""

import msgspec

from boards.mirror import connection, items, keys
from boards.mirror.scripts import SAMPLE, Call
from boards.models.specs import StreamSpec
from boards.rules.histogram import POINTS, Histogram, from_samples

# A smaller ranking changes shape too quickly, and is cheap to sample when asked.
BIG = 100_000
REFRESH_SECONDS = 5
_unpack = msgspec.msgpack.Decoder(Histogram).decode


def refresh(stream: StreamSpec) -> None:
    samples = connection.run([Call(SAMPLE, head, ["", POINTS]) for head in keys.heads(stream)])
    with connection.reaching():
        # It expires, so that readers sample for themselves while no worker is running.
        connection.client().set(keys.histogram(stream), items.pack(from_samples(samples)), ex=4 * REFRESH_SECONDS)


async def stored(stream: StreamSpec) -> Histogram | None:
    with connection.reaching():
        packed = await connection.async_client().get(keys.histogram(stream))
    return _unpack(packed) if packed else None
