"""upstander serve: the web console and the HTTP API."""

import argparse
import re
import sys
from collections.abc import Sequence

from connectors.post import Post
from review.web import DEFAULT_PORT
from upstander import settings, wiring


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port: use a number up to 65535")
    return int(text)


def _url(text: str) -> str:
    found = re.fullmatch(r"https?://([a-z0-9_.-]+|\[[0-9a-f:]+\])(:\d{1,5})?/?", text.lower())
    if not found:
        raise argparse.ArgumentTypeError(f"{text!r} is not a site's address: write it as https://HOST, with no path")
    return found[0].rstrip("/")


def _names(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    settings.setting(parser, "--host", "the address to listen on", "127.0.0.1")
    settings.setting(parser, "--port", "the port, or 0 for any free one", DEFAULT_PORT, type=_port, metavar="N")
    settings.setting(parser, "--url", "where browsers reach the console, if behind a proxy", type=_url)
    settings.setting(
        parser, "--allowed-hosts", "other host names to answer to, with commas between", type=_names, metavar="NAMES"
    )
    settings.add_pipeline(parser)


def run(args: argparse.Namespace) -> int:
    from review import upkeep
    from review.desk import Desk
    from review.web import server
    from review.web.accounts import Accounts
    from review.web.app import create_app
    from review.web.services import Services

    with server.listen(args.host, args.port) as listener, wiring.open_redis(args) as redis:
        url = args.url or server.local_url(listener)
        desk, accounts, detector = Desk(redis, args.queue), Accounts(redis), wiring.load_detector(args)
        with wiring.open_sink(args, detector=detector) as sink, upkeep.in_background(redis):

            def ingest(posts: Sequence[Post]) -> None:
                sink.send(posts)
                sink.flush()

            app = create_app(Services(desk, accounts, detector, ingest), url, args.allowed_hosts or ())
            _announce(url, args.queue, accounts.console_started(url))
            server.serve(app, listener)
    return 0


def _announce(url: str, queue: str, link: str | None) -> None:
    way_in = f"Log in as admin with this link, which works once:\n\n    {link}\n\n" if link else ""
    print(
        f"The console for the queue {queue} is at {url}, and the API's docs at {url}/docs\n"
        f"{way_in}For a new login link, run `upstander users link NAME`. Ctrl-C stops the server.",
        file=sys.stderr,
    )
