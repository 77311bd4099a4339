"""A game's players as its organisers see them: banned and unranked ones too. Synchronous."""

from django.db.models import Exists, OuterRef

from boards.models import Board, Entrant, NameWord, Player, Submission
from boards.models.players import NUMBER_MASK, player_key
from boards.models.specs import BoardSpec, GameSpec, PeriodSpec
from boards.rules import text
from boards.rules.errors import NotFound

PAGE = 50
# A search looks at this many names for each of its first few words, however many players there are.
CANDIDATES = 500
SEARCH_WORDS = 3

_players = Player.objects.defer("friends")


def find(game_id: int, external_id: str) -> Player:
    for player in _players.filter(game_id=game_id, external_id=external_id) if external_id.isprintable() else ():
        return player
    raise NotFound("there is no such player in this game")


def newest(game_id: int) -> list[Player]:
    ids = player_key(game_id, 0), player_key(game_id, NUMBER_MASK)
    return list(_players.filter(id__range=ids).order_by("-id")[:PAGE])


def search(game_id: int, query: str) -> list[Player]:
    """Those whose id starts with the query, then those whose name has a word that starts with each of its words."""
    by_id = _players.filter(game_id=game_id, external_id__startswith=query).order_by("external_id")[:PAGE]
    words, ids = text.search_words(query), set[int]()
    for word in sorted(words, key=len, reverse=True)[:SEARCH_WORDS]:
        named = NameWord.objects.filter(game_id=game_id, word__startswith=word).order_by("word")
        ids.update(named.values_list("player_id", flat=True)[:CANDIDATES])
    by_name = [
        player
        for player in _players.filter(id__in=ids).order_by("name")
        if all(any(part.startswith(word) for part in text.search_words(player.name)) for word in words)
    ]
    return list(dict.fromkeys([*by_id, *by_name]))[:PAGE]


def boards_played(game: GameSpec, player: Player) -> list[BoardSpec]:
    played = Exists(Submission.objects.filter(player_id=player.id, board_id=OuterRef("id")))
    ids = set(Board.objects.filter(played, game_id=game.id).values_list("id", flat=True))
    return [board for board in game.boards.values() if board.id in ids]


def entrants(period: PeriodSpec, after: int | None) -> tuple[list[Entrant], int | None]:
    """Some of a contest's entrants, and the `after` that gives the following page."""
    listed = Entrant.objects.filter(period_id=period.id, player_id__gt=after or 0).order_by("player_id")
    found = list(listed.select_related("player").defer("player__friends")[: PAGE + 1])
    return found[:PAGE], found[PAGE - 1].player_id if len(found) > PAGE else None
