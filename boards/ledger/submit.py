"""The one way in for results: API, console, import and gRPC all end here."""

from collections.abc import Iterable
from datetime import datetime
from random import getrandbits

from msgspec import Struct, structs

from boards.ledger import history, results
from boards.ledger.entries import Slot, Target, targets
from boards.ledger.history import MatchKey, NewRow
from boards.ledger.looks import LookChange
from boards.ledger.results import Post, Values
from boards.ledger.scheduling import periods_at
from boards.ledger.screening import Screen
from boards.ledger.write import Write, writing
from boards.models import Submission
from boards.models.people import Person
from boards.models.specs import BoardSpec, PeriodSpec, StreamSpec
from boards.rules.columns import HIGHEST, LOWEST
from boards.rules.errors import Conflict, Forbidden, Invalid, Refusal
from boards.rules.keep import Tally
from boards.rules.selection import COUNTED, HELD, Stored


class Place(Struct, eq=False):
    """Where results of one board and time go."""

    board: BoardSpec
    periods: list[PeriodSpec]
    targets: list[Target]


class Accepted(Struct, gc=False):
    """A stored result, with the player's tally in each ranking just after it."""

    board: BoardSpec
    stored: Stored
    duplicate: bool
    slots: list[Slot]
    tallies: list[Tally | None]
    held: str | None = None


class Outcome(Struct):
    answers: list[Accepted | Refusal]
    now: datetime
    versions: dict[StreamSpec, int]


class Claim(Struct, gc=False):
    """A post that has passed the checks which need no history."""

    post: Post
    change: LookChange | None
    metadata: str | None
    values: Values
    at: datetime
    place: Place


def submit(game_id: int, posts: Iterable[Post]) -> Outcome:
    """Store results in one transaction, in order. One that is refused fails alone."""
    with writing(game_id) as write:
        answers = Intake(write).take(posts)
    return Outcome(answers, write.now, write.versions)


class Intake:
    def __init__(self, write: Write) -> None:
        self.write = write
        self.screen = Screen(write)
        self.places: dict[tuple[int, datetime, str | None], Place] = {}
        self.matches: dict[MatchKey, Stored] = {}
        self.rows: list[NewRow] = []
        self.replaced: dict[int, list[int]] = {}

    def take(self, posts: Iterable[Post]) -> list[Accepted | Refusal]:
        claims: list[Claim | Refusal] = []
        for post in posts:
            try:
                claims.append(self._claim(post))
            except Refusal as refusal:
                claims.append(refusal)
        self._prefetch([claim for claim in claims if isinstance(claim, Claim)])
        answers: list[Accepted | Refusal] = []
        for claim in claims:
            try:
                answers.append(self._accept(claim) if isinstance(claim, Claim) else claim)
            except Refusal as refusal:
                answers.append(refusal)
        self._store()
        return answers

    def _claim(self, post: Post) -> Claim:
        result, now = post.result, self.write.now
        if result.replace and post.admin is None:
            raise Forbidden("replace needs a key with the admin scope")
        change, metadata = results.check_fields(result)
        values = results.read_values(self.write.board(post.board_id).rules, result)
        at = now if result.at is None else results.check_time(result.at, now)
        return Claim(post, change, metadata, values, at, self._place(post.board_id, at, post.only_period))

    def _place(self, board_id: int, at: datetime, only_period: str | None) -> Place:
        key = board_id, at, only_period
        if key not in self.places:
            periods = periods_at(self.write, board_id, at, only_period)
            board = self.write.board(board_id)
            self.places[key] = Place(board, periods, targets(board, periods))
        return self.places[key]

    def _prefetch(self, claims: list[Claim]) -> None:
        """Four queries fetch all that an ordinary batch needs, however long it is."""
        write, known = self.write, self.write.players.known
        write.load_counts({claim.post.board_id for claim in claims} & write.game.boards.keys())
        write.players.load([claim.post.result.player for claim in claims])
        returning = [(claim, person) for claim in claims if (person := known.get(claim.post.result.player))]
        self.matches = history.of_matches(
            [
                (claim.post.board_id, person.id, match)
                for claim, person in returning
                if (match := claim.post.result.match)
            ]
        )
        write.entries.load([(target, person) for claim, person in returning for target in claim.place.targets])

    def _accept(self, claim: Claim) -> Accepted:
        write, post, result = self.write, claim.post, claim.post.result
        board, person = claim.place.board, write.players.known.get(result.player)
        earlier = self.matches.get((board.id, person.id, result.match)) if person and result.match else None
        if person and earlier:
            claim.at, claim.place = earlier.at, self._place(board.id, earlier.at, earlier.only_period)
            if claim.values == (earlier.score, earlier.tiebreakers, earlier.bonus):
                slots = [write.entries.slot(target, person) for target in claim.place.targets]
                held = "waiting for review" if earlier.state == HELD else None
                return Accepted(board, earlier, True, slots, [slot.tally for slot in slots], held)
            if not result.replace:
                raise Conflict("match was already posted for this player with other values; an admin can replace it")
        results.check_bounds(board.rules, claim.values)
        look = write.players.look_after(person, claim.change) if claim.change else None
        stored = self._draft(claim, earlier)
        self._check_admission(claim, person, stored, earlier)

        # A new player cannot overflow a sum, so nothing below can refuse the result and leave them behind.
        if person is None:
            person = write.players.create(result.player, look) if look else write.players.create(result.player)
        slots = [write.entries.slot(target, person) for target in claim.place.targets]
        tallies = self._fold(claim, slots, person, stored, earlier)
        held = None
        if board.rules.screening and not (post.trusted or earlier):
            held = self.screen.objection(board, person, stored, slots, tallies)
        if held:
            stored.state, tallies = HELD, [slot.tally for slot in slots]
        for slot, tally in zip(slots, tallies, strict=True):
            slot.tally = tally
        waits = look and (stored.hidden_by(board.freezes_at) or (held and look != person.profile.look))
        if look and not waits:
            write.players.set_look(person, look, shown_on=board.id)
        self._record(claim, person, stored, earlier, held, claim.change if waits else None)
        return Accepted(board, stored, False, slots, tallies, held)

    def _draft(self, claim: Claim, earlier: Stored | None) -> Stored:
        count, now = self.write.count(claim.post.board_id), self.write.now
        received = max(count.received_at or now, now)
        stored = Stored(count.submissions + 1, getrandbits(31), *claim.values, claim.at, received)
        stored.only_period = earlier.only_period if earlier else claim.post.only_period
        if earlier:
            stored.revision, stored.place = earlier.revision + 1, earlier.arrival
        return stored

    def _check_admission(self, claim: Claim, person: Person | None, stored: Stored, earlier: Stored | None) -> None:
        """Refuse a result that no period would count."""
        board, now = claim.place.board, self.write.now
        reason = ""
        for period in claim.place.periods:
            if not (period.entrants_only or period.attempts):
                return
            ranking = board.ranking(period, now, live=True) or period.rankings[-1]
            slot = self.write.entries.slot(Target(board, period, ranking), person) if person else None
            if period.entrants_only and not (slot and slot.admitted):
                reason = f"player is not on the entrant list of '{period.key}'"
            elif period.attempts and not earlier and slot and slot.tally and slot.tally.results >= period.attempts:
                reason = f"player has used all {period.attempts} attempts in '{period.key}'"
            else:
                return
        raise Conflict(reason or f"at: no open period of this board holds {stored.at:%Y-%m-%dT%H:%M:%SZ}")

    def _fold(
        self, claim: Claim, slots: list[Slot], person: Person, stored: Stored, earlier: Stored | None
    ) -> list[Tally | None]:
        entries, board = self.write.entries, claim.place.board
        if earlier:
            ended = structs.replace(earlier, replaced_at=stored.received_at)
            past = [ended if old.number == earlier.number else old for old in entries.history(board, person)]
            tallies = [entries.folded(slot, [*past, stored]) for slot in slots]
        else:
            tallies = [entries.after(slot, stored) for slot in slots]
        if board.rules.keep == "sum":
            for tally in tallies:
                if tally and not (min(tally.values) >= LOWEST and max(tally.values) <= HIGHEST):
                    raise Invalid("score: the player's total would not fit in 64 bits")
        return tallies

    def _record(
        self,
        claim: Claim,
        person: Person,
        stored: Stored,
        earlier: Stored | None,
        held: str | None,
        waiting: LookChange | None,
    ) -> None:
        write, post, now = self.write, claim.post, self.write.now
        count = write.count(post.board_id)
        count.next_number(stored.at, now)
        if earlier:
            count.reach(stored.received_at)
            for old in write.entries.history(claim.place.board, person):
                if old.number == earlier.number:
                    old.replaced_at = stored.received_at
            self.replaced.setdefault(post.board_id, []).append(earlier.number)
            if post.admin and post.import_id is None:
                write.audit(post.admin, "result.replaced", claim.place.board, person.id, f"match {post.result.match}")
        write.entries.pending.setdefault((post.board_id, person.id), []).append(stored)
        if post.result.match:
            self.matches[post.board_id, person.id, post.result.match] = stored
        at, received = (
            (None if stored.at is now else stored.at),
            (None if stored.received_at == now else stored.received_at),
        )
        self.rows.append(
            NewRow(
                post.board_id, person.id, stored.number, stored.nonce, stored.score, at, received, post.result.match,
                stored.tiebreakers or None, stored.bonus, stored.state, stored.revision, stored.place, claim.metadata,
                held, stored.only_period, post.import_id, waiting,
            )
        )  # fmt: skip

    def _store(self) -> None:
        history.insert(self.rows, self.write.now)
        for board_id, numbers in self.replaced.items():
            old = Submission.objects.filter(board_id=board_id, number__in=numbers)
            old.update(replaced_at=self.write.count(board_id).received_at, profile=None)
        self.screen.store()
        # Each board's numbers are consecutive, so a run of like results is one row of the feed.
        runs: dict[int, list[list[int]]] = {}
        for row in self.rows:
            mine = runs.setdefault(row.board, [])
            if mine and mine[-1][0] == row.state:
                mine[-1][2] += 1
            else:
                mine.append([row.state, row.number, 1])
        for board_id, mine in runs.items():
            for state, first, count in mine:
                self.write.emit(
                    "result.accepted" if state == COUNTED else "result.held", board_id, {"first": first}, count
                )
