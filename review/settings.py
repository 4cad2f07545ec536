"""A queue's settings. They live in Redis, so that every worker follows a change with no restart."""

import base64
import secrets
from urllib.parse import urlsplit

import msgspec

from review.errors import ReviewError
from review.layout import MAX_RETENTION_DAYS
from review.records import Settings
from review.refusals import check_moderator
from review.scripts import Scripts

MAX_SAMPLE_RATE = 0.1
SECRET_PREFIX = "whsec_"


def stored_settings(scripts: Scripts) -> dict[str, object]:
    """The settings that differ from their defaults, and the webhook's secret."""
    flat = scripts.run("settings")
    return dict(zip(flat[::2], map(msgspec.json.decode, flat[1::2]), strict=True))


def read_settings(scripts: Scripts) -> Settings:
    return msgspec.convert(stored_settings(scripts), Settings)


def check_threshold(threshold: float) -> None:
    if not 0 < threshold <= 1:
        raise ReviewError(f"{threshold:g} is not a threshold; give a score above 0 and at most 1.")


def set_threshold(scripts: Scripts, threshold: float | None, moderator: str) -> None:
    if threshold is not None:
        check_threshold(threshold)
    _write(scripts, moderator, f"threshold: {threshold or 'as the model sets it'}", threshold=threshold)


def set_sample_rate(scripts: Scripts, rate: float, moderator: str) -> None:
    if not 0 <= rate <= MAX_SAMPLE_RATE:
        raise ReviewError(f"{rate:g} is not a sample rate; give a share from 0 to {MAX_SAMPLE_RATE}.")
    _write(scripts, moderator, f"sample rate: {rate:g}", sample_rate=rate)


def set_retention(scripts: Scripts, days: float, moderator: str) -> None:
    if not 0 < days <= MAX_RETENTION_DAYS:
        raise ReviewError(f"{days:g} is not a retention period; give days above 0 and at most {MAX_RETENTION_DAYS}.")
    _write(scripts, moderator, f"retention: {days:g} days", retention_days=days)


def set_webhook(scripts: Scripts, url: str | None, moderator: str) -> str | None:
    if url is None:
        _write(scripts, moderator, "webhook: off", webhook_url=None, webhook_secret=None)
        return None
    secret = SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()
    # Some services put a secret in the path, so the audit log gets only the host.
    _write(scripts, moderator, f"webhook: {_host_of(url)}", webhook_url=url, webhook_secret=secret)
    return secret


def _host_of(url: str) -> str:
    try:
        parts = urlsplit(url)
        plain = url.isascii() and url.isprintable() and " " not in url and len(url) <= 2000
        if plain and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.username:
            return parts.hostname
    except ValueError:
        pass
    raise ReviewError("That is not a webhook URL; write it as https://HOST/PATH, in ASCII and with no password.")


def _write(scripts: Scripts, moderator: str, note: str, **values: object) -> None:
    encoded = {name: msgspec.json.encode(value).decode() for name, value in values.items()}
    scripts.run("configure", moderator=check_moderator(moderator), note=note, values=encoded)
