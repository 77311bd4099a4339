"""The ways a request is refused. Each message names the cause, and is safe to show to the caller."""


class Refusal(Exception):
    status = 400
    title = "Bad request"


class Unauthorized(Refusal):
    status = 401
    title = "No valid key"


class Forbidden(Refusal):
    status = 403
    title = "Not allowed"


class NotFound(Refusal):
    status = 404
    title = "Not found"


class Conflict(Refusal):
    status = 409
    title = "Conflict"


class TooLarge(Refusal):
    status = 413
    title = "Too large"


class Invalid(Refusal):
    status = 422
    title = "Invalid input"


class RateLimited(Refusal):
    status = 429
    title = "Too many requests"


class Unavailable(Refusal):
    status = 503
    title = "Try again shortly"
