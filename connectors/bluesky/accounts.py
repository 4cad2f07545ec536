"""Finds the DID behind a handle, since Jetstream's events name only DIDs."""

import re

import requests

from connectors.errors import ConnectorError
from connectors.live import endpoint

_DID = re.compile(r"did:[a-z]+:[A-Za-z0-9._:%-]+")
_HANDLE = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+")


def did_of(account: str, api: str) -> str:
    if _DID.fullmatch(account):
        return account
    handle = account.removeprefix("@").lower()
    if not _HANDLE.fullmatch(handle):
        raise ConnectorError(f"{account!r} is not a Bluesky account: give a whole handle (name.bsky.social) or a DID.")
    if not endpoint.is_private_to_reach(api, "http"):
        raise ConnectorError("--bluesky-api must be an https:// address, or http:// on loopback.")
    try:
        with endpoint.Session(api) as session:
            url = f"{api.rstrip('/')}/xrpc/com.atproto.identity.resolveHandle"
            response = session.get(url, params={"handle": handle}, timeout=30)
        if response.status_code == 400:
            raise ConnectorError(f"Bluesky knows no account {handle}; check the spelling.")
        response.raise_for_status()
        return str(response.json()["did"])
    except (requests.RequestException, KeyError, TypeError) as error:
        cause = endpoint.network_cause(error)
        raise ConnectorError(f"{handle} could not be looked up ({cause}); try again, or give its DID.") from None
