"""Tables and constraints, and the read-only records that other layers load from them."""

from boards.models import consumers, imports, members
from boards.models.boards import Board, BoardCounter, Entrant, Period, Ranking
from boards.models.games import ApiKey, Game, GameCounter, Site
from boards.models.logs import AuditRecord, Event, Job
from boards.models.players import AttributeValue, NameWord, Player
from boards.models.results import ArchiveBlock, ArchiveSegment, Entry, Pace, Submission
from boards.models.streams import Stream, StreamChange

__all__ = [
    "ApiKey",
    "ArchiveBlock",
    "ArchiveSegment",
    "AttributeValue",
    "AuditRecord",
    "Board",
    "BoardCounter",
    "Entrant",
    "Entry",
    "Event",
    "Game",
    "GameCounter",
    "Job",
    "NameWord",
    "Pace",
    "Period",
    "Player",
    "Ranking",
    "Site",
    "Stream",
    "StreamChange",
    "Submission",
    "consumers",
    "imports",
    "members",
]
