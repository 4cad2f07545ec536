class ReviewError(Exception):
    """A request to the queue is refused. The message is one sentence with the cause and the mend."""


class NotFound(ReviewError):
    """No post or case has that id."""


class Conflict(ReviewError):
    """The post is not in a state that allows the request: it is held by another, decided or gone."""
