"""The players that a write has touched, and storing what changed about them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Final

from msgspec import Struct, structs

from boards.ledger.looks import LookChange, changed_look
from boards.mirror import items
from boards.models import AttributeValue, people, sql
from boards.models.people import Person
from boards.models.players import NUMBER_MASK, player_key
from boards.rules import limits
from boards.rules.errors import Invalid, NotFound
from boards.rules.profiles import Look, Profile
from boards.rules.text import search_words

if TYPE_CHECKING:
    from boards.ledger.write import Write

BY_EXTERNAL_ID: Final = f"""
    SELECT p.* FROM json_array_elements_text($2::json) AS x(id),
        LATERAL (SELECT {people.COLUMNS} FROM boards_player WHERE game_id = $1 AND external_id = x.id OFFSET 0) AS p
"""
BY_ID: Final = f"SELECT {people.COLUMNS} FROM boards_player WHERE id = ANY($1::int8[])"
BOARDS_PLAYED: Final = "SELECT DISTINCT player_id, board_id FROM boards_submission WHERE player_id = ANY($1::int8[])"
STORE: Final = """
    INSERT INTO boards_player
        (game_id, id, external_id, name, country, avatar, attributes, banned, name_locked, token_epoch, pins)
    SELECT $1, id, external_id, coalesce(name, ''), coalesce(country, ''), coalesce(avatar, ''),
        coalesce(attributes, '{}'), coalesce(banned, false), coalesce(name_locked, false), coalesce(token_epoch, 0),
        pins
    FROM json_to_recordset($2::json) AS x(id int8, external_id text, name text, country text, avatar text,
        attributes jsonb, banned bool, name_locked bool, token_epoch int, pins jsonb)
"""
OR_UPDATE: Final = """
    ON CONFLICT (id) DO UPDATE SET (name, country, avatar, attributes, banned, name_locked, token_epoch, pins) = (
        excluded.name, excluded.country, excluded.avatar, excluded.attributes, excluded.banned, excluded.name_locked,
        excluded.token_epoch, excluded.pins)
"""
STORE_FRIENDS: Final = """
    UPDATE boards_player SET friends = ARRAY(SELECT jsonb_array_elements_text($2::jsonb -> id::text))
    WHERE id = ANY($1::int8[])
"""
WORDS: Final = "unnest($2::text[], $3::int8[]) AS x(word, id)"
ADD_WORDS: Final = f"INSERT INTO boards_nameword (game_id, word, player_id) SELECT $1, * FROM {WORDS}"
DROP_WORDS: Final = f"""
    DELETE FROM boards_nameword WHERE ctid = ANY(ARRAY(SELECT w.ctid FROM {WORDS},
        LATERAL (SELECT ctid FROM boards_nameword WHERE (game_id, word, player_id) = ($1, x.word, x.id) OFFSET 0) AS w))
"""
NO_LOOK = Look()


class Row(Struct, omit_defaults=True, gc=False):
    id: int
    external_id: str
    name: str = ""
    country: str = ""
    avatar: str = ""
    attributes: dict[str, str] | None = None
    banned: bool = False
    name_locked: bool = False
    token_epoch: int = 0
    pins: dict[int, Look] | None = None


class Roster:
    def __init__(self, write: Write) -> None:
        self._write = write
        self.known: dict[str, Person] = {}
        self.by_id: dict[int, Person] = {}
        self.new: set[int] = set()
        self.friends: dict[int, list[str]] = {}
        # The profile as it was stored (None for a new player) of everyone who has changed.
        self._before: dict[Person, Profile | None] = {}
        # Changes that a frozen board shows at once, because they came with a result that it shows.
        self._shown: set[tuple[int, int]] = set()
        self._values: set[tuple[str, str]] = set()

    def load(self, external_ids: Iterable[str]) -> None:
        if missing := list(set(external_ids) - self.known.keys()):
            self._remember(sql.rows(BY_EXTERNAL_ID, self._write.game.id, sql.json(missing)))

    def with_ids(self, ids: Iterable[int]) -> list[Person]:
        ids = set(ids)
        if missing := list(ids - self.by_id.keys()):
            self._remember(sql.rows(BY_ID, sql.integers(missing)))
        return [self.by_id[id] for id in ids if id in self.by_id]

    def existing(self, external_id: str) -> Person:
        self.load([external_id])
        if external_id not in self.known:
            raise NotFound("player: there is no such player in this game")
        return self.known[external_id]

    def create(self, external_id: str, look: Look = NO_LOOK) -> Person:
        self._write.last_player += 1
        person = Person(player_key(self._write.game.id, self._write.last_player), Profile(external_id, look))
        self.known[external_id] = self.by_id[person.id] = person
        self.new.add(person.id)
        self._before[person] = None
        return person

    def adopt(self, person: Person, before: Profile | None) -> None:
        """Follow up a change that the ORM has already written to the player's row."""
        self._before[person] = before

    def update(self, person: Person, **fields: Any) -> None:
        self._before.setdefault(person, person.profile)
        person.profile = structs.replace(person.profile, **fields)

    def look_after(self, person: Person | None, change: LookChange) -> Look:
        """How the player would look. Raises if that passes a limit, before anything has changed."""
        old = person.profile.look if person else NO_LOOK
        look = changed_look(old, change, keep_name=bool(person and person.name_locked))
        if look.attributes != old.attributes:
            for pair in look.attributes.items() - old.attributes.items():
                self._admit(*pair)
        return look

    def set_look(self, person: Person, look: Look, shown_on: int | None = None) -> None:
        if look != person.profile.look:
            self.update(person, look=look)
            if shown_on is not None:
                self._shown.add((person.id, shown_on))

    def boards_played(self, persons: Iterable[Person]) -> dict[int, list[Person]]:
        played = defaultdict(list)
        if ids := [person.id for person in persons if person.id not in self.new]:
            for player_id, board_id in sql.rows(BOARDS_PLAYED, sql.integers(ids)):
                if board_id in self._write.game.boards:
                    played[board_id].append(self.by_id[player_id])
        return played

    def store(self) -> None:
        if self._before:
            self._store_profiles()
        if self.friends:
            for id, friends in self.friends.items():
                items.add_friends(self._write.items(self._write.game.directory), id & NUMBER_MASK, friends)
            sql.rows(STORE_FRIENDS, sql.integers(list(self.friends)), sql.json(self.friends))

    def _store_profiles(self) -> None:
        self._follow_looks()
        directory = self._write.items(self._write.game.directory)
        for person, before in self._before.items():
            items.add_profile(directory, person.id & NUMBER_MASK, person.profile)
            if before is None:
                items.add_id(directory, person.profile.id, person.id & NUMBER_MASK)
        self._write.growth[self._write.game.directory] += sum(before is None for before in self._before.values())
        statement = STORE if len(self.new) == len(self._before) else STORE + OR_UPDATE
        sql.send(statement, self._write.game.id, sql.json([_row(person) for person in self._before]))
        self.index_names([(person.id, before, person.profile) for person, before in self._before.items()])

    def index_names(self, changes: Iterable[tuple[int, Profile | None, Profile | None]]) -> None:
        """Keep the search index in step with each player's profile before and after."""
        added: list[tuple[str, int]] = []
        dropped: list[tuple[str, int]] = []
        for id, before, after in changes:
            new = _words(after)
            if before:
                old = _words(before)
                dropped += [(word, id) for word in old - new]
                new -= old
            added += [(word, id) for word in new]
        for statement, pairs in ((DROP_WORDS, dropped), (ADD_WORDS, added)):
            if pairs:
                words, ids = zip(*pairs, strict=True)
                # Words are only a-z and 0-9; the quotes keep "null" a word.
                sql.send(statement, self._write.game.id, '{"' + '","'.join(words) + '"}', sql.integers(list(ids)))

    def _remember(self, rows: list[Any]) -> None:
        for person in map(people.person, rows):
            self.known[person.profile.id] = self.by_id[person.id] = person

    def _follow_looks(self) -> None:
        """Pin old looks on frozen boards, and have entries move to their new segments."""
        write = self._write
        frozen = {board.id for board in write.game.boards_with_freeze if board.frozen(write.now)}
        moved = {person: old for person, old in self._before.items() if old and (frozen or _moves(old, person.profile))}
        for board_id, persons in self.boards_played(moved).items():
            for person in persons:
                pins, old = person.profile.pins, moved[person].look
                if (person.id, board_id) in self._shown:
                    self.update(person, pins={id: look for id, look in pins.items() if id != board_id})
                elif board_id in frozen and old != person.profile.look:
                    # A moderator's rename is the one change that cannot wait.
                    name = person.profile.look.name if person.name_locked else pins.get(board_id, old).name
                    self.update(person, pins=pins | {board_id: structs.replace(pins.get(board_id, old), name=name)})
            write.entries.touch(write.board(board_id), persons)

    def _admit(self, name: str, value: str) -> None:
        if (name, value) not in self._values:
            values = AttributeValue.objects.filter(game_id=self._write.game.id, name=name)
            if not values.filter(value=value).exists():
                if values.count() >= limits.SEGMENT_VALUES:
                    raise Invalid(
                        f"attributes.{name} already has {limits.SEGMENT_VALUES:,} different values, the most allowed"
                    )
                AttributeValue.objects.create(game_id=self._write.game.id, name=name, value=value)
            self._values.add((name, value))


def _moves(old: Profile, new: Profile) -> bool:
    return (old.look.country, old.look.attributes, old.pins) != (new.look.country, new.look.attributes, new.pins)


def _words(profile: Profile | None) -> set[str]:
    if profile is None or not (profile.look.name or profile.pins):
        return set()
    words = search_words(profile.look.name)
    for look in profile.pins.values():
        words |= search_words(look.name)
    return words


def _row(person: Person) -> Row:
    profile, look = person.profile, person.profile.look
    return Row(
        person.id, profile.id, look.name, look.country, look.avatar, look.attributes or None,
        profile.banned, person.name_locked, profile.token_epoch, profile.pins or None,
    )  # fmt: skip
