"""What a route can ask for: the queue, the accounts, the models and the caller."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated

from fastapi import Depends, HTTPException, Request

from connectors.post import Post
from models.verdict import Verdicts
from review.desk import Desk
from review.web.accounts import Accounts, User

if TYPE_CHECKING:
    from models.routing import Router


@dataclass(frozen=True)
class Services:
    desk: Desk
    accounts: Accounts
    detector: Router
    ingest: Callable[[Sequence[Post]], None]  # returns once the posts are durable
    ingest_turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    def score(self, texts: Sequence[str], language: str | None = None) -> Verdicts:
        """Score as the pipeline would for this queue."""
        return self.detector.score(texts, [language] * len(texts), self.desk.settings().threshold)

    def threshold(self) -> float:
        chosen = self.desk.settings().threshold
        return self.detector.threshold if chosen is None else chosen


# FastAPI would give each of these a thread if it were not async.
async def _services(request: Request) -> Services:
    return request.app.state.services


async def _desk(request: Request) -> Desk:
    return request.app.state.services.desk


async def _caller(request: Request) -> User:
    return request.state.user


async def admins_only(request: Request) -> None:
    if not request.state.user.is_admin:
        raise HTTPException(403, "This is for admins; ask one to do it.")


AllServices = Annotated[Services, Depends(_services)]
TheDesk = Annotated[Desk, Depends(_desk)]
Caller = Annotated[User, Depends(_caller)]
