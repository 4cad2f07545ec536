class ReviewError(Exception):
    """A request to the queue is refused. The message is one sentence with the cause and the mend."""
