import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Result(_message.Message):
    __slots__ = ("player", "score", "tiebreakers", "bonus", "match", "replace", "at", "name", "country", "attributes", "metadata")
    class AttributesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class MetadataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    TIEBREAKERS_FIELD_NUMBER: _ClassVar[int]
    BONUS_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    COUNTRY_FIELD_NUMBER: _ClassVar[int]
    ATTRIBUTES_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    player: str
    score: str
    tiebreakers: _containers.RepeatedScalarFieldContainer[str]
    bonus: str
    match: str
    replace: bool
    at: _timestamp_pb2.Timestamp
    name: str
    country: str
    attributes: _containers.ScalarMap[str, str]
    metadata: _containers.ScalarMap[str, str]
    def __init__(self, player: _Optional[str] = ..., score: _Optional[str] = ..., tiebreakers: _Optional[_Iterable[str]] = ..., bonus: _Optional[str] = ..., match: _Optional[str] = ..., replace: _Optional[bool] = ..., at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., name: _Optional[str] = ..., country: _Optional[str] = ..., attributes: _Optional[_Mapping[str, str]] = ..., metadata: _Optional[_Mapping[str, str]] = ...) -> None: ...

class SubmitRequest(_message.Message):
    __slots__ = ("board", "result")
    BOARD_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    board: str
    result: Result
    def __init__(self, board: _Optional[str] = ..., result: _Optional[_Union[Result, _Mapping]] = ...) -> None: ...

class Placing(_message.Message):
    __slots__ = ("period", "rank", "score", "tiebreakers")
    PERIOD_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    TIEBREAKERS_FIELD_NUMBER: _ClassVar[int]
    period: str
    rank: int
    score: str
    tiebreakers: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, period: _Optional[str] = ..., rank: _Optional[int] = ..., score: _Optional[str] = ..., tiebreakers: _Optional[_Iterable[str]] = ...) -> None: ...

class Receipt(_message.Message):
    __slots__ = ("id", "duplicate", "standings", "held")
    ID_FIELD_NUMBER: _ClassVar[int]
    DUPLICATE_FIELD_NUMBER: _ClassVar[int]
    STANDINGS_FIELD_NUMBER: _ClassVar[int]
    HELD_FIELD_NUMBER: _ClassVar[int]
    id: str
    duplicate: bool
    standings: _containers.RepeatedCompositeFieldContainer[Placing]
    held: str
    def __init__(self, id: _Optional[str] = ..., duplicate: _Optional[bool] = ..., standings: _Optional[_Iterable[_Union[Placing, _Mapping]]] = ..., held: _Optional[str] = ...) -> None: ...

class SubmitBatchRequest(_message.Message):
    __slots__ = ("board", "scores")
    BOARD_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    board: str
    scores: _containers.RepeatedCompositeFieldContainer[Result]
    def __init__(self, board: _Optional[str] = ..., scores: _Optional[_Iterable[_Union[Result, _Mapping]]] = ...) -> None: ...

class Error(_message.Message):
    __slots__ = ("code", "detail")
    CODE_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    code: int
    detail: str
    def __init__(self, code: _Optional[int] = ..., detail: _Optional[str] = ...) -> None: ...

class Outcome(_message.Message):
    __slots__ = ("receipt", "error")
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    receipt: Receipt
    error: Error
    def __init__(self, receipt: _Optional[_Union[Receipt, _Mapping]] = ..., error: _Optional[_Union[Error, _Mapping]] = ...) -> None: ...

class SubmitBatchReply(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Outcome]
    def __init__(self, results: _Optional[_Iterable[_Union[Outcome, _Mapping]]] = ...) -> None: ...

class Row(_message.Message):
    __slots__ = ("rank", "position", "player", "name", "country", "avatar", "score", "tiebreakers", "display", "reached_at", "movement", "new_today", "delta")
    RANK_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    COUNTRY_FIELD_NUMBER: _ClassVar[int]
    AVATAR_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    TIEBREAKERS_FIELD_NUMBER: _ClassVar[int]
    DISPLAY_FIELD_NUMBER: _ClassVar[int]
    REACHED_AT_FIELD_NUMBER: _ClassVar[int]
    MOVEMENT_FIELD_NUMBER: _ClassVar[int]
    NEW_TODAY_FIELD_NUMBER: _ClassVar[int]
    DELTA_FIELD_NUMBER: _ClassVar[int]
    rank: int
    position: int
    player: str
    name: str
    country: str
    avatar: str
    score: str
    tiebreakers: _containers.RepeatedScalarFieldContainer[str]
    display: str
    reached_at: _timestamp_pb2.Timestamp
    movement: int
    new_today: bool
    delta: str
    def __init__(self, rank: _Optional[int] = ..., position: _Optional[int] = ..., player: _Optional[str] = ..., name: _Optional[str] = ..., country: _Optional[str] = ..., avatar: _Optional[str] = ..., score: _Optional[str] = ..., tiebreakers: _Optional[_Iterable[str]] = ..., display: _Optional[str] = ..., reached_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., movement: _Optional[int] = ..., new_today: _Optional[bool] = ..., delta: _Optional[str] = ...) -> None: ...

class TopRequest(_message.Message):
    __slots__ = ("board", "period", "segment", "live", "limit", "offset", "cursor")
    BOARD_FIELD_NUMBER: _ClassVar[int]
    PERIOD_FIELD_NUMBER: _ClassVar[int]
    SEGMENT_FIELD_NUMBER: _ClassVar[int]
    LIVE_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    board: str
    period: str
    segment: str
    live: bool
    limit: int
    offset: int
    cursor: str
    def __init__(self, board: _Optional[str] = ..., period: _Optional[str] = ..., segment: _Optional[str] = ..., live: _Optional[bool] = ..., limit: _Optional[int] = ..., offset: _Optional[int] = ..., cursor: _Optional[str] = ...) -> None: ...

class TopReply(_message.Message):
    __slots__ = ("period", "final", "frozen", "stale", "total", "rows", "next", "previous")
    PERIOD_FIELD_NUMBER: _ClassVar[int]
    FINAL_FIELD_NUMBER: _ClassVar[int]
    FROZEN_FIELD_NUMBER: _ClassVar[int]
    STALE_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    NEXT_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_FIELD_NUMBER: _ClassVar[int]
    period: str
    final: bool
    frozen: bool
    stale: bool
    total: int
    rows: _containers.RepeatedCompositeFieldContainer[Row]
    next: str
    previous: str
    def __init__(self, period: _Optional[str] = ..., final: _Optional[bool] = ..., frozen: _Optional[bool] = ..., stale: _Optional[bool] = ..., total: _Optional[int] = ..., rows: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., next: _Optional[str] = ..., previous: _Optional[str] = ...) -> None: ...

class RankRequest(_message.Message):
    __slots__ = ("board", "period", "segment", "live", "player", "around", "approximate")
    BOARD_FIELD_NUMBER: _ClassVar[int]
    PERIOD_FIELD_NUMBER: _ClassVar[int]
    SEGMENT_FIELD_NUMBER: _ClassVar[int]
    LIVE_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    AROUND_FIELD_NUMBER: _ClassVar[int]
    APPROXIMATE_FIELD_NUMBER: _ClassVar[int]
    board: str
    period: str
    segment: str
    live: bool
    player: str
    around: int
    approximate: bool
    def __init__(self, board: _Optional[str] = ..., period: _Optional[str] = ..., segment: _Optional[str] = ..., live: _Optional[bool] = ..., player: _Optional[str] = ..., around: _Optional[int] = ..., approximate: _Optional[bool] = ...) -> None: ...

class RankReply(_message.Message):
    __slots__ = ("period", "final", "frozen", "approximate", "total", "rows", "me", "top_percent")
    PERIOD_FIELD_NUMBER: _ClassVar[int]
    FINAL_FIELD_NUMBER: _ClassVar[int]
    FROZEN_FIELD_NUMBER: _ClassVar[int]
    APPROXIMATE_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    ME_FIELD_NUMBER: _ClassVar[int]
    TOP_PERCENT_FIELD_NUMBER: _ClassVar[int]
    period: str
    final: bool
    frozen: bool
    approximate: bool
    total: int
    rows: _containers.RepeatedCompositeFieldContainer[Row]
    me: Row
    top_percent: float
    def __init__(self, period: _Optional[str] = ..., final: _Optional[bool] = ..., frozen: _Optional[bool] = ..., approximate: _Optional[bool] = ..., total: _Optional[int] = ..., rows: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., me: _Optional[_Union[Row, _Mapping]] = ..., top_percent: _Optional[float] = ...) -> None: ...

class FriendsRequest(_message.Message):
    __slots__ = ("board", "period", "segment", "live", "player")
    BOARD_FIELD_NUMBER: _ClassVar[int]
    PERIOD_FIELD_NUMBER: _ClassVar[int]
    SEGMENT_FIELD_NUMBER: _ClassVar[int]
    LIVE_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    board: str
    period: str
    segment: str
    live: bool
    player: str
    def __init__(self, board: _Optional[str] = ..., period: _Optional[str] = ..., segment: _Optional[str] = ..., live: _Optional[bool] = ..., player: _Optional[str] = ...) -> None: ...

class FriendsReply(_message.Message):
    __slots__ = ("period", "rows")
    PERIOD_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    period: str
    rows: _containers.RepeatedCompositeFieldContainer[Row]
    def __init__(self, period: _Optional[str] = ..., rows: _Optional[_Iterable[_Union[Row, _Mapping]]] = ...) -> None: ...

class WatchRequest(_message.Message):
    __slots__ = ("board", "period", "segment", "live", "limit")
    BOARD_FIELD_NUMBER: _ClassVar[int]
    PERIOD_FIELD_NUMBER: _ClassVar[int]
    SEGMENT_FIELD_NUMBER: _ClassVar[int]
    LIVE_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    board: str
    period: str
    segment: str
    live: bool
    limit: int
    def __init__(self, board: _Optional[str] = ..., period: _Optional[str] = ..., segment: _Optional[str] = ..., live: _Optional[bool] = ..., limit: _Optional[int] = ...) -> None: ...

class Diff(_message.Message):
    __slots__ = ("base", "total", "rows", "removed")
    BASE_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    base: int
    total: int
    rows: _containers.RepeatedCompositeFieldContainer[Row]
    removed: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, base: _Optional[int] = ..., total: _Optional[int] = ..., rows: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., removed: _Optional[_Iterable[str]] = ...) -> None: ...

class Frame(_message.Message):
    __slots__ = ("version", "snapshot", "diff")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    DIFF_FIELD_NUMBER: _ClassVar[int]
    version: int
    snapshot: TopReply
    diff: Diff
    def __init__(self, version: _Optional[int] = ..., snapshot: _Optional[_Union[TopReply, _Mapping]] = ..., diff: _Optional[_Union[Diff, _Mapping]] = ...) -> None: ...
