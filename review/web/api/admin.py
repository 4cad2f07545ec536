"""One's own preferences, and what only admins may do: settings, erasure and users."""

import msgspec
from fastapi import Depends, HTTPException
from pydantic import Field

from review.figures import Preview
from review.records import Erasure, Settings
from review.web.accounts import ListedUser, Preferences, User
from review.web.api.routing import Router
from review.web.inputs import Author, Choices, Input, NewThreshold, NewUser, Retention, Threshold
from review.web.services import AllServices, Caller, TheDesk, admins_only

me = Router("You", "/api/me")
router = Router("Admin", dependencies=[Depends(admins_only)])


class SampleRate(Input):
    rate: float = Field(description="The share of unflagged posts to queue, from 0 to 0.1.")


class Webhook(Input):
    url: str | None = Field(description="null turns webhooks off.")


class SigningSecret(msgspec.Struct):
    secret: str | None


class Retried(msgspec.Struct):
    retried: int


class Credentials(msgspec.Struct, omit_defaults=True):
    name: str
    token: str | None = None
    link: str | None = None


@me.get("")
def who_am_i(user: Caller) -> User:
    """The token's owner."""
    return user


@me.put("/preferences")
def set_preferences(services: AllServices, user: Caller, body: Choices) -> Preferences:
    """Replace your opt-outs and the console's display settings."""
    services.accounts.set_preferences(user.name, body.preferences())
    return body.preferences()


@router.get("/settings")
def get_settings(desk: TheDesk) -> Settings:
    """This queue's settings. A `threshold` of null is the model's own."""
    return desk.settings()


@router.get("/settings/threshold/preview")
def preview_threshold(desk: TheDesk, threshold: Threshold) -> Preview:
    """What a threshold would have done to recent posts, and to all decided ones. It changes nothing."""
    return desk.preview_threshold(threshold)


@router.put("/settings/threshold")
def set_threshold(desk: TheDesk, user: Caller, body: NewThreshold) -> Settings:
    """Workers use it from their next batch on. Queued posts stay."""
    desk.set_threshold(body.threshold, user.name)
    return desk.settings()


@router.put("/settings/sample-rate")
def set_sample_rate(desk: TheDesk, user: Caller, body: SampleRate) -> Settings:
    """Queue a random share of unflagged posts, to estimate what the model misses."""
    desk.set_sample_rate(body.rate, user.name)
    return desk.settings()


@router.put("/settings/retention")
def set_retention(desk: TheDesk, user: Caller, body: Retention) -> Settings:
    """Keep text for this many days after it arrives."""
    desk.set_retention(body.days, user.name)
    return desk.settings()


@router.put("/settings/webhook")
def set_webhook(desk: TheDesk, user: Caller, body: Webhook) -> SigningSecret:
    """Send decisions and new cases to `url`. The new signing secret is shown only here."""
    return SigningSecret(desk.set_webhook(body.url, user.name))


@router.post("/webhooks/retry")
def retry_webhooks(desk: TheDesk) -> Retried:
    """Put the webhooks that were given up on back in the outbox."""
    return Retried(desk.retry_webhooks())


@router.post("/erase")
def erase_author(desk: TheDesk, user: Caller, body: Author) -> Erasure:
    """Remove an author's text and name from posts, replies, dead letters and the outbox. There is no undo."""
    return desk.erase_author(body.author, user.name)


@router.get("/users")
def list_users(services: AllServices) -> list[ListedUser]:
    """Every moderator and admin."""
    return services.accounts.users()


@router.post("/users", status_code=201)
def add_user(services: AllServices, body: NewUser) -> Credentials:
    """Add a user. Their token and one-time login link are shown only here."""
    return Credentials(body.name, services.accounts.add(body.name, body.role), services.accounts.new_link(body.name))


@router.post("/users/{name}/link")
def new_link(services: AllServices, name: str) -> Credentials:
    """A new one-time login link."""
    return Credentials(name, link=services.accounts.new_link(name))


@router.post("/users/{name}/token")
def new_token(services: AllServices, name: str) -> Credentials:
    """A new token, which ends the old one and the user's sessions."""
    return Credentials(name, token=services.accounts.replace_token(name))


@router.delete("/users/{name}")
def revoke_user(services: AllServices, user: Caller, name: str) -> None:
    """Remove a user other than yourself. Their decisions stay in the audit log."""
    if name == user.name:
        raise HTTPException(409, "You cannot revoke yourself; ask another admin, or use `upstander users revoke`.")
    services.accounts.revoke(name)
