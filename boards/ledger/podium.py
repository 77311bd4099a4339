"""Who holds a rank, for the ledger's own decisions."""

from boards import background
from boards.mirror.ranking import RankingReader
from boards.models.specs import StreamSpec
from boards.rules import ranks
from boards.rules.ranks import Extent

# Unofficial entries hold no rank, so the holder of one may stand further down than its number.
AT_A_TIME = 32


def holder(stream: StreamSpec, rank: int) -> bytes | None:
    """The member at this rank, with ties settled by time; None if the table is shorter."""
    position = rank - 1
    while True:
        piece = background.wait(RankingReader(stream).at_position(Extent("", 0, AT_A_TIME), position))
        for member, held in zip(piece.members, ranks.ranks(piece, "first"), strict=True):
            if held and held >= rank:
                return member
        if len(piece.members) < AT_A_TIME:
            return None
        position += AT_A_TIME
