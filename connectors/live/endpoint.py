"""The address of a service, which a local server can stand in for."""

from ipaddress import ip_address
from urllib.parse import urlsplit

import requests


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_private_to_reach(url: str, scheme: str) -> bool:
    """Whether the URL is encrypted or stays on this machine. `scheme` is the plain one: http or ws."""
    try:
        parts = urlsplit(url)
        # URL parsers disagree on where the host starts after an "@" or a backslash.
        plain_host = bool(parts.hostname) and parts.port != 0 and not {"@", "\\"} & set(parts.netloc)
    except ValueError:
        return False
    return plain_host and (parts.scheme == f"{scheme}s" or (parts.scheme == scheme and is_loopback(url)))


def network_cause(error: BaseException) -> str:
    """The innermost cause: the layers above it add only addresses and class names."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    return (getattr(error, "strerror", None) or str(error) or type(error).__name__)[:200]


class Session(requests.Session):
    def __init__(self, url: str) -> None:
        super().__init__()
        self.trust_env = not is_loopback(url)  # a proxy would carry plain HTTP off this machine
