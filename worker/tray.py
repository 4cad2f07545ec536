"""Gathers Kafka records into steps of about equal work, whether a record holds one post or hundreds."""

import asyncio
from contextlib import suppress


class Tray[Item]:
    """For one task that puts and one that takes."""

    def __init__(self, capacity: int, longest_wait: float) -> None:
        self._capacity, self._longest_wait = capacity, longest_wait
        self._items: list[Item] = []
        self._size = 0
        self._begun, self._full, self._taken = asyncio.Event(), asyncio.Event(), asyncio.Event()

    async def put(self, item: Item, size: int) -> None:
        """The item that fills the tray waits until it is taken."""
        self._items.append(item)
        self._size += size
        self._begun.set()
        if self._size >= self._capacity:
            self._taken.clear()
            self._full.set()
            await self._taken.wait()

    async def take(self) -> list[Item]:
        """Wait for a first item, and then a moment for the tray to fill."""
        await self._begun.wait()
        with suppress(TimeoutError):
            async with asyncio.timeout(self._longest_wait):
                await self._full.wait()
        items, self._items, self._size = self._items, [], 0
        self._begun.clear()
        self._full.clear()
        self._taken.set()
        return items
