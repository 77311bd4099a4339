"""From bytes to text."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

import charset_normalizer

from boards.files.report import FileProblem, quoted

BLOCK = 2**16
# Most likely first: a few accented names fit several code pages equally well.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp1252", "cp1250", "cp1251"]
ENCODINGS += ["cp932", "gb18030", "cp949"]


def encoding_of(path: Path, chosen: str) -> tuple[str, list[str]]:
    """The encoding, and a notice if it is a guess."""
    if chosen:
        try:
            "".encode(chosen)
        except LookupError, ValueError:
            raise FileProblem(f"--encoding {quoted(chosen)} is unknown. Try utf-8, utf-16 or cp1252.") from None
        return codecs.lookup(chosen).name, []
    sample = _telling_part(path)
    matches = charset_normalizer.from_bytes(sample, cp_isolation=ENCODINGS, threshold=1, preemptive_behaviour=False)
    ranked = [
        (not name.startswith("utf_8"), match.chaos > 0.2, ENCODINGS.index(name), name)
        for match in matches
        for name in match.could_be_from_charset
        if name in ENCODINGS and (b"\0" in sample or not name.endswith(("_le", "_be")))
    ]
    if sample and not ranked:
        raise FileProblem("The file is not text in a known encoding. Save it as CSV UTF-8, or set --encoding.")
    name = codecs.lookup(min(ranked)[-1] if ranked else "utf_8").name
    if name.startswith("utf"):
        return name, []
    word = next((word for word in sample.decode(name).replace(",", ";").split(";") if not word.isascii()), "")
    return name, [f"The file is not UTF-8. It is read as {name}, which gives {quoted(word)}. If not, set --encoding."]


@contextmanager
def text_of(path: Path, encoding: str) -> Iterator[TextIO]:
    try:
        with path.open(encoding=encoding, newline="") as file:
            if file.read(1) != "\ufeff":
                file.seek(0)
            yield file
    except UnicodeError as error:
        near = error.object[max(0, error.start - 30) : error.end + 10] if isinstance(error, UnicodeDecodeError) else b""
        where = f" near {quoted(near.decode(encoding, 'replace'))}" if near else ""
        raise FileProblem(
            f"The file is not valid {encoding}{where}. Save it as CSV UTF-8, or set --encoding."
        ) from None


def _telling_part(path: Path) -> bytes:
    """The lines that are not plain ASCII, which in a big file may come late."""
    found = bytearray()
    with path.open("rb") as file:
        if (head := file.read(BLOCK)).count(0) > len(head) // 10:
            return head
        file.seek(0)
        for block in iter(partial(file.read, BLOCK), b""):
            if not (block := block + file.readline(BLOCK)).isascii():
                found += b"\n".join([line for line in block.splitlines() if not line.isascii()]) + b"\n"
                if len(found) >= BLOCK:
                    break
    return bytes(found)
