"""What the batch routes share: each item is read and answered alone."""

from collections.abc import Awaitable, Callable, Sequence

from msgspec import Raw, Struct

from boards.api.problems import Problem, problem
from boards.api.reading import read_json
from boards.rules import limits
from boards.rules.errors import Refusal, TooLarge


class Failure(Struct):
    error: Problem


async def answer_each[Item, Answer](
    field: str, kind: type[Item], raw: list[Raw], run: Callable[[list[Item]], Awaitable[Sequence[Answer | Refusal]]]
) -> list[Answer | Failure]:
    if len(raw) > limits.BATCH:
        raise TooLarge(f"{field} must have at most {limits.BATCH:,} items")
    read: list[Item | Refusal] = []
    for one in raw:
        try:
            read.append(read_json(kind, one))
        except Refusal as refusal:
            read.append(refusal)
    good = [item for item in read if not isinstance(item, Refusal)]
    answers = iter(await run(good) if good else ())
    merged = (item if isinstance(item, Refusal) else next(answers) for item in read)
    return [Failure(problem(answer)) if isinstance(answer, Refusal) else answer for answer in merged]
