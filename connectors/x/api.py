"""X's API, through tweepy. Every call returns a decoded response, or raises a Setback or a ConnectorError."""

import logging
import os
import re
from collections.abc import Sequence
from typing import Any

import msgspec
import requests
import tweepy

from connectors.errors import ConnectorError
from connectors.live import endpoint
from connectors.live.waits import NETWORK, SERVER, Setback
from connectors.x.budget import Budget
from connectors.x.failures import TOKEN_VARIABLE, failure_of

SILENCE_SECONDS = 30  # the stream sends a keep-alive every 20
LARGEST_PAGE = 100
TWEEPY_HOST = "https://api.twitter.com"

# Mentions and reply targets come with their handles, so the author is the only user worth paying for.
FULL_POSTS = {
    "expansions": "author_id,referenced_tweets.id",
    "tweet_fields": "author_id,conversation_id,created_at,entities,in_reply_to_user_id,lang,note_tweet,"
    "referenced_tweets",
}

Response = dict[str, Any]


def take_token() -> str:
    """Read the bearer token, and keep child processes from inheriting it."""
    token = os.environ.pop(TOKEN_VARIABLE, "").strip().removeprefix("Bearer ")
    if not token:
        raise ConnectorError(f"X needs a token: set {TOKEN_VARIABLE} to your app's bearer token.")
    if not re.fullmatch(r"[A-Za-z0-9%._~+/=-]+", token):
        raise ConnectorError(f"{TOKEN_VARIABLE} holds characters that no token has; copy the bearer token again.")
    return token


class Session(endpoint.Session):
    """Gives tweepy's clients what they lack: another host, a timeout, and errors that say what to do."""

    def __init__(self, url: str, token: str) -> None:
        super().__init__(url)
        self._url = url.rstrip("/")
        self._token = token

    def request(self, method: str, url: str, **options: Any) -> requests.Response:  # type: ignore[override]
        options |= {"timeout": SILENCE_SECONDS, "allow_redirects": False}
        try:
            response = super().request(method, self._url + url.removeprefix(TWEEPY_HOST), **options)
            if not 200 <= response.status_code < 300:
                with response:
                    raise failure_of(response, self._token)
        except requests.RequestException as error:
            raise Setback(f"X is out of reach ({endpoint.network_cause(error)})", NETWORK) from None
        return response


class Api:
    """Charges the budget for every post that it reads. Size a request inside `budget.turn()`."""

    def __init__(self, url: str, token: str, budget: Budget) -> None:
        if not endpoint.is_private_to_reach(url, "http"):
            raise ConnectorError("--x-api must be an https:// address, or http:// on loopback, to keep the token safe.")
        logging.getLogger("tweepy").setLevel(logging.CRITICAL)  # its debug lines hold the token
        self.url, self.token, self.budget = url, token, budget
        self._posts = tweepy.Client(token, return_type=requests.Response)
        self._rules = tweepy.StreamingClient(token, return_type=requests.Response)
        self._posts.session = self._rules.session = Session(url, token)

    def search(self, query: str, size: int, since_id: int, until_id: int | None, next_token: str | None) -> Response:
        span = {"since_id": since_id, "until_id": until_id, "next_token": next_token}
        return self._charged(self._posts.search_recent_tweets(query, max_results=size, **span, **FULL_POSTS))

    def look_up(self, ids: Sequence[str], full: bool) -> Response:
        return self._charged(self._posts.get_tweets(list(ids), **(FULL_POSTS if full else {})))

    def rules(self) -> Response:
        return _decoded(self._rules.get_rules())

    def add_rules(self, queries: Sequence[str], tag: str) -> Response:
        return _decoded(self._rules.add_rules([tweepy.StreamRule(query, tag) for query in queries]))

    def delete_rules(self, ids: Sequence[str]) -> Response:
        return _decoded(self._rules.delete_rules(ids))

    def _charged(self, answer: requests.Response) -> Response:
        response = _decoded(answer)
        self.budget.charge(response)
        return response


def _decoded(answer: requests.Response) -> Response:
    try:
        return msgspec.json.decode(answer.content, type=Response)
    except msgspec.DecodeError, UnicodeError:
        raise Setback("X's answer was not JSON", SERVER) from None
