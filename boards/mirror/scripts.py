"""The Lua scripts in lua/, and what their failures mean."""

from hashlib import sha1
from pathlib import Path
from typing import Any, NamedTuple

import msgpack

from boards.rules.errors import Unavailable

FOLDER = Path(__file__).parent / "lua"


class Script:
    def __init__(self, name: str, flags: str = "") -> None:
        self.source = (
            f"#!lua flags={flags}\n{(FOLDER / 'prelude.lua').read_text()}{(FOLDER / f'{name}.lua').read_text()}"
        )
        self.sha = sha1(self.source.encode(), usedforsecurity=False).hexdigest()


class Call(NamedTuple):
    script: Script
    head: str
    args: list[Any]

    def command(self, send_source: bool = False) -> tuple[Any, ...]:
        start = ("EVAL", self.script.source) if send_source else ("EVALSHA", self.script.sha)
        # One packed argument costs both sides far less than thousands. Lua's cmsgpack has no binary type.
        return (*start, b"1", self.head, msgpack.packb(self.args, use_bin_type=False))


class RedisAway(Unavailable):
    def __init__(self) -> None:
        super().__init__("the rankings cannot be reached just now; try again in a moment")


class Damaged(Unavailable):
    """A mirror is missing, half applied, or has lost a key."""

    def __init__(self, head: str = "", generation: str = "") -> None:
        super().__init__("this ranking is being rebuilt; try again in a moment")
        self.head, self.generation = head, generation


APPLY = Script("apply")
FILL = Script("fill")
SWITCH = Script("switch", "allow-oom")
CONDEMN = Script("condemn", "allow-oom")
STALL = Script("stall", "allow-oom")
STATUS = Script("status", "no-writes")
SWEEP = Script("sweep", "no-writes")
GET = Script("get", "no-writes")
FIND = Script("find", "no-writes")
SLICE = Script("slice", "no-writes")
COUNT = Script("count", "no-writes")
SAMPLE = Script("sample", "no-writes")
SEGMENTS = Script("segments", "no-writes")
