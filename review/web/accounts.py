"""Named moderators and admins, and the secrets that stand for them. Redis holds only a hash of each secret."""

import hashlib
import re
import secrets
import time
from typing import Any, Literal

import msgspec
from redis import Redis

from review.errors import Conflict, NotFound, ReviewError
from review.web import DEFAULT_PORT

Role = Literal["moderator", "admin"]
Kind = Literal["token", "link", "session"]
Theme = Literal["system", "light", "dark"]

NAME = r"[A-Za-z0-9][A-Za-z0-9_.@-]{0,63}"
FIRST_ADMIN = "admin"
LINK_SECONDS = 24 * 3600
SESSION_SECONDS = 12 * 3600
FAILURES_ALLOWED = 10
FAILURE_SECONDS = 300

_LAYOUT = b"1"
_PREFIX = "upstander-access:"
_VERSION = _PREFIX + "version"
_CONSOLE_URL = _PREFIX + "console-url"
_USERS = _PREFIX + "users"
_LOGINS = _PREFIX + "logins"
_PREFERENCES = _PREFIX + "preferences"


class Preferences(msgspec.Struct, frozen=True):
    without: tuple[str, ...] = ()  # categories that this user is neither given nor shown
    blur: bool = True
    shortcuts: bool = True
    theme: Theme = "system"


class User(msgspec.Struct, frozen=True):
    name: str
    role: Role
    preferences: Preferences

    @property
    def is_admin(self) -> bool:
        return self.role == "admin"


class ListedUser(msgspec.Struct, frozen=True):
    name: str
    role: Role
    created: float
    last_login: float | None


class _Account(msgspec.Struct):
    role: Role
    created: float
    token_key: str


class _Grant(msgspec.Struct):
    """What a secret opens. It holds only while the account keeps this token, so one write revokes everything."""

    name: str
    token_key: str


def _new_secret(kind: Kind) -> str:
    return f"ups_{kind}_{secrets.token_hex(24)}"


def _key(kind: Kind, secret: str) -> str:
    # 192 random bits need no salt and no slow hash.
    return f"{_PREFIX}{kind}:{hashlib.sha256(secret.encode()).hexdigest()}"


class Accounts:
    """Shared by every queue on one Redis."""

    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis
        redis.setnx(_VERSION, _LAYOUT)
        if self._redis.get(_VERSION) != _LAYOUT:
            raise ReviewError("The users in this Redis were written by another version of Upstander; use that version.")

    def add(self, name: str, role: Role) -> str:
        """Return the new user's token, which cannot be shown again."""
        if not re.fullmatch(NAME, name):
            raise ReviewError(f"{name[:80]!r} is not a user name; use up to 64 letters, digits, '_', '.', '@' or '-'.")
        token = _new_secret("token")
        account = _Account(role, time.time(), _key("token", token))
        if not self._redis.hsetnx(_USERS, name, msgspec.json.encode(account)):
            raise Conflict(f"There is already a user named {name}; choose another name, or give them a new token.")
        self._redis.set(account.token_key, msgspec.json.encode(_Grant(name, account.token_key)))
        return token

    def users(self) -> list[ListedUser]:
        logins = self._redis.hgetall(_LOGINS)
        listed = []
        for name, stored in sorted(self._redis.hgetall(_USERS).items()):
            account = msgspec.json.decode(stored, type=_Account)
            last_login = float(logins[name]) if name in logins else None
            listed.append(ListedUser(name.decode(), account.role, account.created, last_login))
        return listed

    def revoke(self, name: str) -> None:
        """End the user's token, links and sessions. Their decisions stay in the audit log."""
        transaction = self._redis.pipeline().delete(self._existing(name).token_key)
        for key in (_USERS, _LOGINS, _PREFERENCES):
            transaction.hdel(key, name)
        transaction.execute()

    def set_preferences(self, name: str, preferences: Preferences) -> None:
        self._redis.hset(_PREFERENCES, name, msgspec.json.encode(preferences))

    def replace_token(self, name: str) -> str:
        """Return a new token. The old one may have leaked, so the user's links and sessions end with it."""
        token = _new_secret("token")

        def replace(transaction: Any) -> None:
            account = self._existing(name)
            transaction.multi()
            transaction.delete(account.token_key)
            account.token_key = _key("token", token)
            transaction.hset(_USERS, name, msgspec.json.encode(account))
            transaction.set(account.token_key, msgspec.json.encode(_Grant(name, account.token_key)))

        self._redis.transaction(replace, _USERS)  # watched, so that it cannot bring back a user just revoked
        return token

    def new_link(self, name: str) -> str:
        """A one-time login link to where the console last started.

        Browsers do not send a fragment, so the code reaches no access log, and a link preview cannot spend it.
        """
        code = self._issue("link", _Grant(name, self._existing(name).token_key), LINK_SECONDS)
        url = self._redis.get(_CONSOLE_URL) or f"http://127.0.0.1:{DEFAULT_PORT}".encode()
        return f"{url.decode()}/login#{code}"

    def console_started(self, url: str) -> str | None:
        """Return the first admin's link: at the first start, and again while they are alone and have not logged in."""
        started_before = self._redis.set(_CONSOLE_URL, url, get=True)
        if started_before and any(user.name != FIRST_ADMIN or user.last_login for user in self.users()):
            return None
        if self._account(FIRST_ADMIN) is None:
            self.add(FIRST_ADMIN, "admin")
        return self.new_link(FIRST_ADMIN)

    def log_in(self, secret: str) -> str | None:
        """Trade a link's code, which this spends, or a token for a session."""
        stored = self._redis.getdel(_key("link", secret)) or self._redis.get(_key("token", secret))
        if not self._holder(stored):
            return None
        grant = msgspec.json.decode(stored, type=_Grant)
        self._redis.hset(_LOGINS, grant.name, time.time())
        return self._issue("session", grant, SESSION_SECONDS)

    def log_out(self, session: str) -> None:
        self._redis.delete(_key("session", session))

    def user_of(self, kind: Kind, secret: str) -> User | None:
        return self._holder(self._redis.get(_key(kind, secret)))

    def failed_too_often(self, address: str) -> bool:
        """Count one wrong secret. Right ones are never counted or held up, so nobody can lock a colleague out."""
        key = f"{_PREFIX}failures:{address}"
        _, failures = self._redis.pipeline().set(key, 0, ex=FAILURE_SECONDS, nx=True).incr(key).execute()
        return failures > FAILURES_ALLOWED

    def _issue(self, kind: Kind, grant: _Grant, seconds: int) -> str:
        secret = _new_secret(kind)
        self._redis.set(_key(kind, secret), msgspec.json.encode(grant), ex=seconds)
        return secret

    def _holder(self, stored: bytes | None) -> User | None:
        if stored is None:
            return None
        grant = msgspec.json.decode(stored, type=_Grant)
        account = self._account(grant.name)
        if account is None or account.token_key != grant.token_key:
            return None
        preferences = self._redis.hget(_PREFERENCES, grant.name) or b"{}"
        return User(grant.name, account.role, msgspec.json.decode(preferences, type=Preferences))

    def _account(self, name: str) -> _Account | None:
        stored = self._redis.hget(_USERS, name)
        return stored and msgspec.json.decode(stored, type=_Account)

    def _existing(self, name: str) -> _Account:
        if account := re.fullmatch(NAME, name) and self._account(name):
            return account
        raise NotFound(f"There is no user named {name[:80]!r}; `upstander users list` shows who there is.")
