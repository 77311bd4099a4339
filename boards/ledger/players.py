"""Changing, banning and erasing players."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated

from django.db import transaction
from msgspec import UNSET, Meta, Struct, UnsetType, structs

from boards.ledger.looks import LookChange, look_change
from boards.ledger.moderation import overrule_waiting
from boards.ledger.write import Actor, Write, writing
from boards.mirror import cleanup, items, repair
from boards.models import Entrant, Pace, sql
from boards.models.people import Person
from boards.models.players import NUMBER_MASK
from boards.rules import limits, text
from boards.rules.errors import Forbidden, Refusal, Unavailable


class PlayerFields(Struct, forbid_unknown_fields=True, kw_only=True):
    """Absent fields stay as they are; null clears one. Attributes are merged."""

    name: str | UnsetType | None = UNSET
    country: str | UnsetType | None = UNSET
    avatar: str | UnsetType | None = UNSET
    attributes: dict[str, str | None] | UnsetType = UNSET
    friends: Annotated[list[str], Meta(max_length=limits.FRIENDS)] | UnsetType = UNSET
    banned: bool | UnsetType = UNSET
    # While true, only an admin changes the name.
    name_locked: bool | UnsetType = UNSET


def put_players(
    game_id: int, changes: Sequence[tuple[str, PlayerFields]], admin: Actor | None
) -> list[Person | Refusal]:
    """Create or update players, in order. `admin` is None for a caller who may not moderate."""
    answers: list[Person | Refusal] = []
    with writing(game_id) as write:
        write.players.load(id for id, _ in changes if id.isprintable())
        judged: set[Person] = set()
        looks: defaultdict[int, list[LookChange]] = defaultdict(list)
        for id, fields in changes:
            try:
                person, change = _put(write, id, fields, admin, judged)
            except Refusal as refusal:
                answers.append(refusal)
                continue
            answers.append(person)
            if change and person.id not in write.players.new:
                looks[person.id].append(change)
        overrule_waiting(write, looks)
        refold_everywhere(write, list(judged))
    return answers


def put_player(game_id: int, player: str, fields: PlayerFields, admin: Actor | None) -> Person:
    [answer] = put_players(game_id, [(player, fields)], admin)
    if isinstance(answer, Refusal):
        raise answer
    return answer


def erase(game_id: int, player: str, actor: Actor) -> None:
    """Remove a player with all their results. Final standings keep the place, as "Removed player"."""
    with writing(game_id) as write:
        person = write.players.existing(text.player_id(player))
        remove_traces(write, person, actor)
        sql.rows("DELETE FROM boards_player WHERE id = $1", person.id)


def revoke_tokens(game_id: int, player: str) -> None:
    with writing(game_id) as write:
        person = write.players.existing(text.player_id(player))
        write.players.update(person, token_epoch=person.profile.token_epoch + 1)


def friends_in(fields: PlayerFields) -> list[str]:
    return [text.player_id(friend, "friends") for friend in dict.fromkeys(fields.friends or ())]


def refold_everywhere(write: Write, persons: Sequence[Person]) -> None:
    for board_id, played in write.players.boards_played(persons).items():
        write.entries.refold(write.board(board_id), played)


def remove_traces(write: Write, person: Person, actor: Actor) -> None:
    """Everything but the player's own row."""
    profile, directory, number = person.profile, write.game.directory, person.id & NUMBER_MASK
    # As a banned player they fold to nothing. This skips the roster, which would store the row again.
    person.profile = structs.replace(profile, banned=True)
    refold_everywhere(write, [person])
    sql.rows("DELETE FROM boards_submission WHERE player_id = $1", person.id)
    for model in (Entrant, Pace):
        model.objects.filter(player_id=person.id).delete()
    write.players.index_names([(person.id, profile, None)])
    items.add_profile(write.items(directory), number, None)
    items.add_id(write.items(directory), profile.id, None)
    items.add_friends(write.items(directory), number, [])
    write.growth[directory] -= 1
    write.emit("player.erased", None, {"player": profile.id})
    write.audit(actor, "player.erased", player_id=person.id)

    def forget_old_profiles() -> None:
        # While Redis is behind it needs the log, which then goes at its usual age.
        with suppress(Unavailable):
            if repair.follows_log(directory):
                cleanup.forget_log(directory, write.versions[directory])

    transaction.on_commit(forget_old_profiles, robust=True)


def announce_ban(write: Write, person: Person, actor: Actor) -> None:
    kind = "player.banned" if person.profile.banned else "player.unbanned"
    write.emit(kind, None, {"player_id": person.id})
    write.audit(actor, kind, player_id=person.id)


def _put(
    write: Write, id: str, fields: PlayerFields, admin: Actor | None, judged: set[Person]
) -> tuple[Person, LookChange]:
    roster, person = write.players, write.players.known.get(text.player_id(id))
    if admin is None and (fields.banned is not UNSET or fields.name_locked is not UNSET):
        raise Forbidden("banned and name_locked need a key with the admin scope")
    name, country, avatar = (None if v is UNSET else v or "" for v in (fields.name, fields.country, fields.avatar))
    change = look_change(name, country, fields.attributes or None, avatar)
    look = roster.look_after(person, change)
    listed = friends_in(fields)

    person = person or roster.create(id, look)
    if admin and "name" in change:
        look = structs.replace(look, name=change["name"])
    if admin and fields.name_locked is not UNSET:
        person.name_locked = fields.name_locked
        roster.update(person)
    if admin and person.id not in roster.new and look.name != person.profile.look.name:
        write.audit(admin, "player.renamed", player_id=person.id)
    roster.set_look(person, look)
    if fields.friends is not UNSET:
        roster.friends[person.id] = listed
    if admin and fields.banned is not UNSET and fields.banned != person.profile.banned:
        roster.update(person, banned=fields.banned)
        announce_ban(write, person, admin)
        judged.add(person)
    return person, change
