"""Messages on standard error: plain lines for people, or JSON for a log collector."""

import json
import logging
import sys
from datetime import UTC, datetime

from upstander.terminal import harmless

OWN = ("connectors", "models", "review", "worker", "upstander")


class _Handler(logging.Handler):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def emit(self, record: logging.LogRecord) -> None:
        message = self.format(record)
        if self._as_json:
            time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
            line = json.dumps({"time": time, "level": record.levelname, "logger": record.name, "message": message})
        else:
            line = "\n".join(map(harmless, message.split("\n") if record.exc_info else [message]))
        # Standard error is looked up each time, since a progress bar replaces it.
        sys.stderr.write(line + "\n")


def set_up(format: str = "text") -> None:
    logging.basicConfig(format="%(message)s", level=logging.WARNING, handlers=[_Handler(format == "json")], force=True)
    for package in OWN:
        logging.getLogger(package).setLevel(logging.INFO)
