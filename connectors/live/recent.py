"""Recognises an event that comes again, as after a reconnect or from two queries."""

from collections import OrderedDict

from connectors.post import Post

REMEMBERED = 50_000


class Recent:
    def __init__(self) -> None:
        self._events: OrderedDict[int, None] = OrderedDict()

    def add(self, post: Post) -> bool:
        """Whether the event is new."""
        event = hash((post.id, post.kind, post.time, post.text))
        if event in self._events:
            return False
        self._events[event] = None
        if len(self._events) > REMEMBERED:
            self._events.popitem(last=False)
        return True
