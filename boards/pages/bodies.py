"""A page is pieces that change at different rates. Each is compressed once, and a reply only joins them."""

import re
import struct
import zlib
from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from functools import cached_property

from cachetools import TTLCache
from django.http import HttpRequest
from django.http.response import ResponseHeaders

from boards.batching import shared
from boards.responses import Prepared
from boards.standings.top import Page

HEADERS = {"Content-Type": "text/html; charset=utf-8", "Cache-Control": "private, no-cache", "Vary": "Accept-Encoding"}
KEPT_SECONDS = 5
KEPT = 256

# Users' text is escaped, so it cannot pose as a slot.
SLOT = re.compile(r"<!--(\w+)-->")
GZIP = re.compile(r"\bgzip\b(?!; *q=0(\.0*)?(,|$))")
GZIP_START = b"\x1f\x8b\x08\0\0\0\0\0\0\xff"
LAST_BLOCK = b"\x03\0"


class Piece:
    def __init__(self, text: str) -> None:
        self.plain = text.encode()

    @cached_property
    def deflated(self) -> bytes:
        """Blocks that end on a byte and leave the stream open, so that those of another piece can follow."""
        compressor = zlib.compressobj(wbits=-zlib.MAX_WBITS)
        return compressor.compress(self.plain) + compressor.flush(zlib.Z_SYNC_FLUSH)


class Body:
    def __init__(self, pieces: Sequence[Piece], headers: Mapping[str, str] = HEADERS) -> None:
        self._pieces = pieces
        self._checksum = self._size = 0
        for piece in pieces:
            self._checksum = zlib.crc32(piece.plain, self._checksum)
            self._size += len(piece.plain)
        # Made of what is shown and nothing else, so it cannot tell of changes that a freeze hides.
        self._tag = f'W/"{self._checksum:x}-{self._size:x}"'
        self._headers = {**headers, "ETag": self._tag}

    def reply(self, request: HttpRequest) -> Prepared:
        if request.META.get("HTTP_IF_NONE_MATCH") == self._tag:
            return self._unchanged
        return self._gzipped if GZIP.search(request.META.get("HTTP_ACCEPT_ENCODING", "")) else self._plain

    @cached_property
    def _unchanged(self) -> Prepared:
        return Prepared(b"", ResponseHeaders(self._headers), 304)

    @cached_property
    def _plain(self) -> Prepared:
        return Prepared(b"".join([piece.plain for piece in self._pieces]), ResponseHeaders(self._headers))

    @cached_property
    def _gzipped(self) -> Prepared:
        end = LAST_BLOCK + struct.pack("<II", self._checksum, self._size)
        content = b"".join([GZIP_START, *(piece.deflated for piece in self._pieces), end])
        return Prepared(content, ResponseHeaders(self._headers | {"Content-Encoding": "gzip"}))


class Shell:
    """A rendered template with slots, written <!--name-->, for what changes too often to render it again."""

    def __init__(self, html: str, headers: Mapping[str, str] = HEADERS) -> None:
        parts = SLOT.split(html)
        self._fixed, self._slots, self._headers = [Piece(part) for part in parts[::2]], parts[1::2], headers
        self._shared: dict[str, Piece] = {}
        self._last: tuple[Page, Body] | None = None

    def fill(self, contents: Mapping[str, str]) -> Body:
        """A slot that is not named stays empty."""
        pieces = self._fixed[:1]
        for slot, following in zip(self._slots, self._fixed[1:], strict=True):
            if text := contents.get(slot):
                pieces.append(self._shared.get(text) or Piece(text))
            pieces.append(following)
        return Body(pieces, self._headers)

    def showing(self, page: Page, contents: Callable[[], Mapping[str, str]]) -> Body:
        """For contents that follow from the page alone: the same body while the page is the same."""
        if self._last is None or self._last[0] is not page:
            texts = contents()
            self._shared = {text: self._shared.get(text) or Piece(text) for text in texts.values()}
            self._last = page, self.fill(texts)
        return self._last[1]


def kept_briefly[Key: Hashable, T](build: Callable[[Key], Awaitable[T]]) -> Callable[[Key], Awaitable[T]]:
    kept: TTLCache[Key, T] = TTLCache(KEPT, KEPT_SECONDS)

    @shared
    async def build_once(key: Key) -> T:
        if (value := kept.get(key)) is None:
            value = kept[key] = await build(key)
        return value

    async def get(key: Key) -> T:
        try:
            return kept[key]
        except KeyError:
            return await build_once(key)

    return get
