"""The filtered stream's rules. They belong to the whole app, so only those with this home folder's tag are touched."""

import logging
import secrets
from collections.abc import Sequence
from pathlib import Path

from connectors.errors import ConnectorError
from connectors.live.state import StateFile
from connectors.live.waits import Setback
from connectors.x.api import Api
from connectors.x.failures import problems_in

log = logging.getLogger(__name__)


class Rules:
    def __init__(self, api: Api, folder: Path, queries: Sequence[str]) -> None:
        self._api = api
        self._queries = queries
        self._warned = False
        file = StateFile(folder / "x-rule-tag.json", str)
        self._tag = file.load() or f"upstander-{secrets.token_hex(6)}"
        file.save(self._tag)

    def install(self) -> dict[str, str]:
        """Replace what an earlier run left behind with today's queries. Returns the query of each rule id."""
        standing = self._api.rules().get("data") or []
        unwanted = [rule for rule in standing if rule["value"] not in self._queries]
        if stale := [rule["id"] for rule in unwanted if rule.get("tag") == self._tag]:
            self._api.delete_rules(stale)
        if len(unwanted) > len(stale) and not self._warned:
            self._warned = True
            log.warning(
                "This app has other stream rules (%d). Their posts are not queued, but X charges for them, "
                "so they count against the budget.",
                len(unwanted) - len(stale),
            )
        # X refuses a second rule of the same text, so someone else's is used as it stands.
        wanted = {str(rule["id"]): rule["value"] for rule in standing if rule["value"] in self._queries}
        if missing := [query for query in self._queries if query not in wanted.values()]:
            response = self._api.add_rules(missing, self._tag)
            for problem in problems_in(response):
                raise ConnectorError(f"X refused a stream rule ({problem!s:.400}); correct the query, or use fewer.")
            wanted |= {str(rule["id"]): rule["value"] for rule in response.get("data") or ()}
        return wanted

    def remove(self) -> None:
        try:
            if own := [rule["id"] for rule in self._api.rules().get("data") or () if rule.get("tag") == self._tag]:
                self._api.delete_rules(own)
        except Setback, ConnectorError:
            log.warning("Any stream rules tagged %s stay on X until the next run with --stream.", self._tag)
