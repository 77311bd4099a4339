"""Model signals: a save() or delete() from any Django code reaches the boards by the same path as the API."""

from typing import Any

import msgspec
from django.db.models.signals import post_delete, post_save, pre_delete, pre_save
from django.dispatch import receiver

from boards.ledger import boards, players, rankings, results, scheduling
from boards.ledger.looks import changed_look, look_change
from boards.ledger.write import Actor, writing
from boards.mirror import items
from boards.models import ApiKey, Board, Game, Period, Player, Submission
from boards.models.players import NUMBER_MASK, player_key
from boards.rules import text
from boards.rules.board import BoardFields, Rules, amend, describe
from boards.rules.errors import Invalid
from boards.rules.profiles import Look

ORM = Actor("Django code")


@receiver(pre_save, sender=Player)
def player_saving(instance: Player, **_: Any) -> None:
    text.player_id(instance.external_id)
    attributes = _converted("attributes", instance.attributes, dict[str, str | None])
    look = changed_look(Look(), look_change(instance.name, instance.country, attributes, instance.avatar))
    instance.name, instance.country, instance.attributes = look.name, look.country, look.attributes
    fields = _converted("friends", {"friends": instance.friends}, players.PlayerFields)
    instance.friends = players.friends_in(fields)
    with writing(instance.game_id) as write:
        if instance.id is None:
            write.last_player += 1
            instance.id = player_key(instance.game_id, write.last_player)
            write.items(write.game.directory)
        stored = Player.objects.filter(id=instance.id).first()
        if stored:
            # These belong to the ledger; a stale instance must not bring back a revoked token.
            instance.token_epoch, instance.pins = stored.token_epoch, stored.pins
        elif not instance._state.adding:
            raise Invalid("this player has been erased")
        instance.__dict__["_before"] = next((person.profile for person in write.players.with_ids([instance.id])), None)


@receiver(post_save, sender=Player)
def player_saved(instance: Player, **_: Any) -> None:
    before = instance.__dict__.pop("_before")
    with writing(instance.game_id) as write:
        [person] = write.players.with_ids([instance.id])
        write.players.adopt(person, before)
        write.players.friends[person.id] = Player.objects.values_list("friends", flat=True).get(id=person.id)
        if before and before.id != person.profile.id:
            items.add_id(write.items(write.game.directory), before.id, None)
            items.add_id(write.items(write.game.directory), person.profile.id, person.id & NUMBER_MASK)
        if person.profile.banned != bool(before and before.banned):
            players.announce_ban(write, person, ORM)
            players.refold_everywhere(write, [person])


@receiver(pre_delete, sender=Player)
def player_deleting(instance: Player, **_: Any) -> None:
    with writing(instance.game_id) as write:
        for person in write.players.with_ids([instance.id]):
            players.remove_traces(write, person, ORM)


@receiver(pre_save, sender=Submission)
def submission_saving(instance: Submission, **_: Any) -> None:
    with writing(instance.board.game_id) as write:
        rules, count = write.board(instance.board_id).rules, write.count(instance.board_id)
        if instance.player_id >> 32 != write.game.id:
            raise Invalid("player belongs to another game than the board")
        if len(instance.tiebreakers) != len(rules.columns) - 1:
            raise Invalid(f"tiebreakers must have {len(rules.columns) - 1} values")
        results.check_bounds(rules, results.Values(instance.score, instance.tiebreakers, instance.bonus))
        if instance.number is None:
            instance.number = count.next_number(results.check_time(instance.at, write.now), write.now)
            instance.received_at = count.received_at or write.now
            write.emit("result.accepted", instance.board_id, {"first": instance.number})
        count.reach(results.check_time(instance.at, instance.received_at))
        scheduling.periods_at(write, instance.board_id, instance.at, instance.only_period)
        instance.__dict__["_players"] = [instance.player_id, *_stored_player(instance)]


@receiver(pre_delete, sender=Submission)
def submission_deleting(instance: Submission, **_: Any) -> None:
    with writing(instance.board.game_id):
        instance.__dict__["_players"] = _stored_player(instance)


@receiver([post_save, post_delete], sender=Submission)
def submission_changed(instance: Submission, **_: Any) -> None:
    with writing(instance.board.game_id) as write:
        if board := write.game.boards.get(instance.board_id):
            write.entries.refold(board, write.players.with_ids(instance.__dict__.pop("_players")))


@receiver(pre_save, sender=Board)
def board_saving(instance: Board, update_fields: frozenset[str] | None, **_: Any) -> None:
    if instance._state.adding:
        raise Invalid("a board is made by boards.ledger.boards.put_board, which also opens its periods")
    text.slug("slug", instance.slug or "")
    with writing(instance.game_id) as write:
        old = write.board(instance.id)
        if update_fields is None or "rules" in update_fields:
            # By way of a caller's spelling, so that the API's checks apply.
            spelled = msgspec.to_builtins(describe(_converted("rules", instance.rules, Rules)))
            rules = amend(old.rules, _converted("rules", spelled, BoardFields))
            instance.rules = msgspec.to_builtins(boards.change_rules(write, old, rules, ORM).rules)
        instance.unscheduled_until = write.board(instance.id).unscheduled_until


@receiver(pre_delete, sender=Board)
def board_deleting(instance: Board, **_: Any) -> None:
    if instance.slug:
        boards.delete_board(instance.game_id, instance.id, ORM)
    # The cascade would take the final periods from under the job that removes their standings.
    rankings.drop_periods(instance.game_id, Period.objects.filter(board_id=instance.id))


@receiver(pre_save, sender=Game)
def game_saving(instance: Game, **_: Any) -> None:
    if instance._state.adding:
        raise Invalid("a game is made by boards.ledger.games.create_game, which also makes its lock")


@receiver([post_save, post_delete], sender=ApiKey)
@receiver(post_save, sender=Board)
@receiver(post_save, sender=Game)
def settings_saved(instance: ApiKey | Board | Game, **_: Any) -> None:
    with writing(instance.id if isinstance(instance, Game) else instance.game_id) as write:
        write.settings_changed(instance.id if isinstance(instance, Board) else None)


def _converted[T](field: str, value: object, kind: type[T]) -> T:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise Invalid(f"{field}: {error}") from None


def _stored_player(instance: Submission) -> list[int]:
    stored = Submission.objects.filter(board_id=instance.board_id, number=instance.number)
    return list(stored.values_list("player_id", flat=True))
