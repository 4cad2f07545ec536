"""Makes a watcher's waits pass quickly. Run as a module, it is the command line with that one change."""

import sys
import time

from connectors.bluesky import watch as bluesky
from connectors.live import waits
from connectors.x import api

SPEED = 500


def hurry(patch):
    patch(waits, "clock", lambda: time.monotonic() * SPEED)
    patch(waits, "sleep", lambda seconds: time.sleep(0.005))
    patch(bluesky, "BATCH_SECONDS", 0.02)
    for client in (api, bluesky):
        patch(client, "SILENCE_SECONDS", 1)


if __name__ == "__main__":
    from upstander.cli import main

    hurry(setattr)
    sys.exit(main())
