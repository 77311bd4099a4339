"""A response for the lean handler's hot paths."""

from django.http.response import HttpResponseBase, ResponseHeaders


class Prepared(HttpResponseBase):
    """Skips building headers and cookies for each reply. `headers` is shared, so never change it."""

    streaming = False
    cookies = None  # type: ignore[assignment]

    def __init__(self, content: bytes, headers: ResponseHeaders, status: int = 200) -> None:
        self.content, self.headers, self.status_code = content, headers, status
